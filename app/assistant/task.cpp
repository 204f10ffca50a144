#include "app/assistant/task.h"

#include "app/assistant/links.h"
#include "app/assistant/next_step.h"
#include "app/fit/engines.h"
#include "app/live/test_request.h"
#include "db/catalog.h"

#include <algorithm>

namespace gpuready {
namespace {

using TaskKind = Task::Kind;

bool asksForNothing(const Plan& plan) {
    return plan.request.goal.isEmpty() && !plan.request.project;
}

bool hasPlannedFramework(const Assessment& assessment) {
    return std::ranges::count(assessment.installed, assessment.plan.framework, &Build::framework) > 0;
}

bool hasStepsLeft(const Assessment& assessment) {
    const Plan& plan = assessment.plan;
    // A verdict on an engine that nobody asked about comes with a framework's plan.
    const bool is_beside_the_point = !assessment.engine.isEmpty() && plan.engine_backend.isEmpty();
    return plan.runs_on_gpu && !plan.optional && !is_beside_the_point && !plan.steps.empty() &&
           (!plan.already_installed || plan.system_steps > 0 || assessment.can_fix);
}

// Whether the chosen environment is where the user runs this goal, so that a new one would leave their work behind.
bool livesInEnvironment(const Assessment& assessment, const Catalog& catalog) {
    const Plan& plan = assessment.plan;
    if (!hasPlannedFramework(assessment)) {
        return false;
    }
    if (plan.request.project) {
        return assessment.snapshot.environments.front().origin == u"given";
    }
    return catalog.application(plan.goal) == nullptr ||
           !applicationsToTest(plan.goal, assessment.snapshot, catalog).isEmpty();
}

// What the plan asks for once the system is prepared.
Task environmentTask(const Assessment& assessment, const Catalog& catalog) {
    const Plan& plan = assessment.plan;
    const auto fetches = [](const Step& step) { return step.id == application_step; };
    if (std::ranges::any_of(plan.steps, fetches) && !plan.in_new_environment &&
        std::ranges::all_of(repairStepsOf(plan), fetches)) {
        std::vector<Step> steps;
        std::ranges::copy_if(plan.steps, std::back_inserter(steps), fetches);
        return {TaskKind::OwnSteps, steps};
    }
    const bool stays = livesInEnvironment(assessment, catalog) && !plan.in_new_environment;
    if (assessment.can_fix && (stays || !assessment.can_set_up)) {
        return {TaskKind::Repair};
    }
    const bool stays_in_conda = stays && assessment.snapshot.environments.front().kind == u"conda";
    return assessment.can_set_up && !stays_in_conda ? Task{TaskKind::Install} : Task{TaskKind::OwnSteps, plan.steps};
}

Task planTask(const Assessment& assessment, const Catalog& catalog) {
    const Plan& plan = assessment.plan;
    if (assessment.origin != Origin::ThisComputer || !plan.engine_backend.isEmpty()) {
        return {TaskKind::OwnSteps, plan.steps};
    }
    Task rest = environmentTask(assessment, catalog);
    if (plan.system_steps == 0) {
        return rest;
    }
    Task first{TaskKind::OwnSteps, plan.systemSteps()};
    const bool shows_when_done =
        plan.needs.contains("driver") || std::ranges::any_of(assessment.findings, [&](const Finding& finding) {
            return finding.severity == Severity::Error && catalog.layerOf(finding.id) <= Layer::Access &&
                   finding.id != finding_id::driver_too_old;
        });
    if (shows_when_done || plan.already_installed) {
        return first;
    }
    if (rest.kind == TaskKind::OwnSteps) {
        return {TaskKind::OwnSteps, plan.steps};
    }
    first.then = rest.kind;
    return first;
}

// The goal that a fix leads to, if it is not the one that is planned already.
QString otherGoalOf(const Finding& problem, const Plan& plan) {
    for (const Step& step : problem.fix) {
        const auto link = linkOf(step);
        if (link && link->step == GuideStep::Install && !link->goal.isEmpty() && link->goal != plan.goal) {
            return link->goal;
        }
    }
    return {};
}

Task problemTask(const Assessment& assessment, const Finding& problem, const Catalog& catalog) {
    const Plan& plan = assessment.plan;
    std::vector<Step> own = problem.fix;
    std::erase_if(own, [](const Step& step) { return linkOf(step).has_value(); });
    const bool has_own_fix = !std::ranges::all_of(own, &Step::alternative);
    const Layer layer = catalog.layerOf(problem.id);
    // No install helps a GPU that fails while it runs, nor gets past a fault of the system that the plan leaves alone.
    const bool is_beyond_plan = has_own_fix && own.size() == problem.fix.size() &&
                                (layer >= Layer::Running || !plan.engine_backend.isEmpty() ||
                                 (layer <= Layer::Access && plan.system_steps == 0));
    if (hasStepsLeft(assessment) && !is_beyond_plan) {
        return planTask(assessment, catalog);
    }
    const QString other = otherGoalOf(problem, plan);
    if (!other.isEmpty() && !is_beyond_plan) {
        return {.kind = TaskKind::OtherGoal, .goal = other};
    }
    if (!own.empty()) {
        return {TaskKind::OwnSteps, own};
    }
    const bool is_wrong_goal = !plan.runs_on_gpu && !assessment.gpus.empty();
    return {is_wrong_goal ? TaskKind::ChooseGoal : TaskKind::AskForHelp};
}

// A test that was skipped or declined has been tried: asking for it again would lead nowhere.
bool lacksTest(const Assessment& assessment, const Catalog& catalog) {
    const auto& tests = assessment.measurements.tests;
    const auto was_tried = [&](const QString& backend) {
        return std::ranges::count(tests, backend, &TestResult::backend) > 0;
    };
    const bool tests_python = assessment.engine.isEmpty() && !assessment.installed.empty();
    return assessment.measurements.cancelled || std::ranges::all_of(tests, &TestResult::isFramework) ||
           (tests_python && std::ranges::none_of(tests, &TestResult::isFramework)) ||
           !std::ranges::all_of(applicationsToTest(assessment.plan.goal, assessment.snapshot, catalog), was_tried);
}

// For a machine without an error. What is installed and not in doubt is tested before anything replaces it.
bool needsPlan(const Assessment& assessment, const Catalog& catalog) {
    const Plan& plan = assessment.plan;
    if (!hasStepsLeft(assessment) || (asksForNothing(plan) && assessment.installed.empty())) {
        return false;
    }
    const bool is_in_doubt = std::ranges::any_of(assessment.findings, [&](const Finding& finding) {
        const Layer layer = catalog.layerOf(finding.id);
        return finding.severity == Severity::Warning && layer >= Layer::Runtime && layer <= Layer::Abilities;
    });
    return !hasPlannedFramework(assessment) || !plan.engine_backend.isEmpty() || plan.request.environment != 0 ||
           assessment.awaits_install || (plan.lacks_requirements && !asksForNothing(plan)) ||
           (is_in_doubt && !plan.already_installed);
}

} // namespace

Task taskOf(const Assessment& assessment, const Catalog& catalog) {
    const Plan& plan = assessment.plan;
    if (const auto problem = std::ranges::find(assessment.findings, Severity::Error, &Finding::severity);
        problem != assessment.findings.end()) {
        return problemTask(assessment, *problem, catalog);
    }
    if (needsPlan(assessment, catalog)) {
        return planTask(assessment, catalog);
    }
    if (const Engine* engine = installedEngine(assessment.engine, assessment.snapshot);
        engine != nullptr && engine->running == false && !assessment.next.step.why.isEmpty()) {
        return {TaskKind::OwnSteps, {assessment.next.step}};
    }
    const bool cannot_run = !asksForNothing(plan) && !plan.runs_on_gpu && assessment.verdict == Verdict::Unknown;
    if (!cannot_run && lacksTest(assessment, catalog)) {
        return {TaskKind::Test};
    }
    return {cannot_run || assessment.awaits_install ? TaskKind::ChooseGoal : TaskKind::Nothing};
}

bool isProven(const Assessment& assessment, const Catalog& catalog) {
    if (assessment.verdict != Verdict::Ready && assessment.verdict != Verdict::Limited) {
        return false;
    }
    if (!assessment.engine.isEmpty()) {
        return assessment.verdict == Verdict::Ready;
    }
    const Plan& plan = assessment.plan;
    const bool is_application = catalog.application(plan.goal) != nullptr;
    return std::ranges::any_of(assessment.measurements.tests, [&](const TestResult& test) {
        return test.status == TestStatus::Passed && test.device_type == u"gpu" && test.backend == plan.goal &&
               (is_application ? test.id == u"job" : test.id.startsWith(u"matmul"));
    });
}

} // namespace gpuready
