#include "app/assistant/next_step.h"

#include "app/planner/rendering.h"
#include "probes/platform/tr.h"

#include <algorithm>

namespace gpuready {
namespace {

bool hasFixToCarryOut(const Assessment& assessment) {
    const std::vector<Finding>& findings = assessment.findings;
    return !findings.empty() && findings.front().severity == Severity::Error &&
           std::ranges::any_of(findings.front().fix, [](const Step& step) { return step.reboot || step.hasAction(); });
}

} // namespace

bool canSetUp(const Assessment& assessment) {
    const Plan& plan = assessment.plan;
    return assessment.origin == Origin::ThisComputer && plan.build != nullptr && plan.build->guide_url.isEmpty() &&
           !plan.already_installed;
}

std::vector<Step> repairStepsOf(const Plan& plan) {
    std::vector<Step> steps = plan.environmentSteps();
    std::erase_if(steps, [](const Step& step) {
        const bool adds_pip = argumentsOf(step.action).endsWith("ensurepip");
        return !std::holds_alternative<Install>(step.action) && !std::holds_alternative<Uninstall>(step.action) &&
               !adds_pip;
    });
    return steps;
}

QString whyNoRepair(const Assessment& assessment) {
    const Plan& plan = assessment.plan;
    if (!plan.engine_backend.isEmpty()) {
        return Tr::tr("%1 can't be repaired for you, so follow the plan's steps.").arg(plan.title);
    }
    if (assessment.snapshot.environments.empty()) {
        return Tr::tr("No Python environment was found. Set up a new one.");
    }
    const Environment& environment = assessment.snapshot.environments.front();
    if (QStringList{"system", "user", "store"}.contains(environment.kind) || environment.externally_managed == true) {
        return Tr::tr(
                   "%1 belongs to a system's Python, which GPU Ready never changes. Set up a new environment instead.")
            .arg(environment.path);
    }
    const std::vector<Step> steps = repairStepsOf(plan);
    if (plan.in_new_environment || plan.request.environment != 0) {
        return Tr::tr("The plan needs a new environment, so this one can't be fixed. Set up a new one instead.");
    }
    if (steps.empty() || plan.optional) {
        return Tr::tr("No package of %1 needs to change.").arg(environment.path);
    }
    if (plan.build == nullptr || !plan.build->guide_url.isEmpty()) {
        return plan.summary + ' ' + Tr::tr("That can't be done for you, so follow the plan's steps.");
    }
    if (std::ranges::any_of(steps, [](const Step& step) { return argumentsOf(step.action).value(0) == u"conda"; })) {
        return Tr::tr(
            "conda manages these packages, and keeps earlier states of its own. Run the plan's commands yourself.");
    }
    return {};
}

OwnCommand ownCommandFor(OwnCommand::Kind kind, const Assessment& assessment) {
    const Plan& plan = assessment.plan;
    const bool sets_up = kind == OwnCommand::Kind::SetUp;
    OwnCommand command{kind, sets_up ? plan.goal : assessment.snapshot.environments.front().interpreter};
    const bool is_application = !fromId<Framework>(plan.goal);
    if (plan.request.project && kind != OwnCommand::Kind::Test) {
        command.options << "--project" << plan.request.project->file;
    } else if (!sets_up && (is_application || (!plan.request.goal.isEmpty() && kind == OwnCommand::Kind::Fix))) {
        command.options << "--goal" << plan.goal;
    }
    for (const QString& requirement : kind == OwnCommand::Kind::Test ? QStringList() : plan.request.requirements) {
        command.options << "--with" << requirement;
    }
    return command;
}

NextStep nextStepOf(const Assessment& assessment) {
    const bool is_here = assessment.origin == Origin::ThisComputer;

    if (hasFixToCarryOut(assessment)) {
        const Step offer{Tr::tr("To have this done for you, in a way that can be undone, run:"),
                         assessment.can_fix ? Action(ownCommandFor(OwnCommand::Kind::Fix, assessment)) : Action()};
        return {NextStep::Kind::Fix, assessment.can_fix ? offer : Step()};
    }

    if (!assessment.engine.isEmpty()) {
        return assessment.next;
    }
    if (!is_here || assessment.verdict == Verdict::Broken) {
        return {};
    }
    if (assessment.installed.empty() && assessment.can_set_up && assessment.plan.runs_on_gpu) {
        return {NextStep::Kind::SetUp,
                {Tr::tr("To get a version of %1 that fits, run:").arg(assessment.plan.goalTitle()),
                 ownCommandFor(OwnCommand::Kind::SetUp, assessment)}};
    }
    if (!assessment.installed.empty() && assessment.measurements.frameworkOnGpu() == nullptr) {
        return {NextStep::Kind::Test,
                {Tr::tr("To prove that it works, run:"), ownCommandFor(OwnCommand::Kind::Test, assessment)}};
    }
    return {};
}

} // namespace gpuready
