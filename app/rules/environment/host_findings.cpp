#include "app/fit/applications.h"
#include "app/fit/frameworks.h"
#include "app/fit/installed_build.h"
#include "app/rules/environment/environment_check.h"
#include "app/rules/system/system_rules.h"
#include "db/catalog.h"
#include "db/names.h"
#include "probes/platform/tr.h"
#include "probes/version.h"

#include <QRegularExpression>
#include <algorithm>

namespace gpuready {
namespace {

QStringList environmentsWithFrameworks(const EnvironmentCheck& check) {
    constexpr qsizetype most = 3;
    QStringList lines;
    for (const Environment& other : check.facts.snapshot.environments) {
        for (const auto& framework : enum_names<Framework>) {
            if (const Package* package = installedPackage(other, framework.value, check.facts.catalog);
                package != nullptr && lines.size() < most) {
                lines.append(
                    Tr::tr("%1 has %2. To check that environment, choose it in the window or name it with --python.")
                        .arg(other.path, titleOf(*package)));
            }
        }
    }
    return lines;
}

Step newEnvironmentStep() {
    return {.why = Tr::tr(
                "Make a new environment with the Python that you have now, and install the packages in it again."),
            .id = "new-environment"};
}

// Why a package's wheel is not for this Python; empty when it is, or may be.
QString pythonMismatch(const Package& package, const QString& python) {
    static const QRegularExpression one_python(R"(\Acp3(\d+)-cp3)");
    const QString minor = leadingSegments(python, 2);
    const QString made_for = "3." + one_python.match(package.wheel_tags.value(0)).captured(1);
    if (made_for != u"3." && !minor.isEmpty() && made_for != minor) {
        return Tr::tr("It was built for Python %1, not %2.").arg(made_for, minor);
    }
    // Without a patch number, any patch release may be meant.
    const bool excluded = violates(python, package.requires_python) &&
                          (python != minor || violates(minor + ".99", package.requires_python));
    return excluded ? Tr::tr("It needs Python %1, not %2.").arg(package.requires_python, python) : QString();
}

void judgePython(EnvironmentCheck& check, const Installed& installed, const Obstacle* obstacle) {
    const Environment& environment = check.environment;
    const QString own_reason = pythonMismatch(installed.package, environment.python);
    if (!environment.missing_interpreter.isEmpty() || (own_reason.isEmpty() && obstacle == nullptr)) {
        return;
    }
    const bool moved = check.host.os != Os::Windows && !installed.package.location.isEmpty() &&
                       !installed.package.location.contains("python" + leadingSegments(environment.python, 2)) &&
                       environment.externally_managed == false && !own_reason.isEmpty();
    check.add({.id = finding_id::python_unsupported,
               .summary = Tr::tr("%1 is not made for Python %2.").arg(titleOf(installed.build), environment.python),
               .evidence = {own_reason.isEmpty() ? obstacle->reason : own_reason,
                            Tr::tr("%1 runs Python %2.").arg(environment.path, environment.python),
                            moved ? Tr::tr("Its packages lie in %1, where that Python does not look.")
                                        .arg(installed.package.location)
                                  : ""},
               .fix = moved ? std::vector{newEnvironmentStep()} : check.planSteps(installed.build.framework)});
}

void judgeAge(EnvironmentCheck& check, const Installed& installed) {
    const Build& build = installed.build;
    QString newest = "0";
    for (const Build& row : check.facts.catalog.builds) {
        if (row.framework == build.framework && isOlder(newest, row.version)) {
            newest = row.version;
        }
    }
    if (!isOlder(leadingSegments(newest, 2), leadingSegments(build.version, 2))) {
        return;
    }
    const bool measured = build.provenance.evidence == Certainty::Measured || build.runtime == Runtime::Cpu;
    check.add(
        {.id = finding_id::newer_than_database,
         .severity = Severity::Info,
         .summary =
             (measured ? Tr::tr("%1 is newer than GPU Ready's database, so it was judged by its own files.")
                       : Tr::tr("%1 is newer than GPU Ready's database, so it is not known yet which GPUs it runs on."))
                 .arg(titleOf(build)),
         .evidence = {Tr::tr("The database of %1 ends at %2 %3.")
                          .arg(check.facts.catalog.date.toString(Qt::ISODate), titleOf(build.framework), newest)}});
}

} // namespace

void judgePresence(EnvironmentCheck& check) {
    const Environment& environment = check.environment;
    if (!environment.missing_interpreter.isEmpty()) {
        check.add({.id = finding_id::python_unsupported,
                   .summary = Tr::tr("The Python that this environment was made with is no longer installed."),
                   .evidence = {Tr::tr("%1 needs %2, which is gone. An upgrade of the system often does this.")
                                    .arg(environment.path, environment.missing_interpreter)},
                   .fix = {newEnvironmentStep()}});
        return;
    }
    if (environment.wrong_python_home && check.facts.snapshot.variable("PYTHONHOME")) {
        check.add(
            {.id = finding_id::python_unsupported,
             .summary = Tr::tr("Python can't start, because the environment variable PYTHONHOME names a wrong folder."),
             .evidence = {variableEvidence(check.facts.snapshot, "PYTHONHOME"),
                          Tr::tr("That folder does not have the standard library of Python %1.")
                              .arg(leadingSegments(environment.python, 2))},
             .fix = {check.variableStep(Tr::tr("Remove the variable."), "PYTHONHOME")}});
    }
    const bool no_python = check.facts.snapshot.environments.empty();
    if (!check.frameworks.empty() || environment.partial || !(no_python || environment.packages)) {
        return;
    }
    const Plan& plan = check.plan(std::nullopt);
    std::vector<Step> choice = check.planSteps(std::nullopt);
    for (Step& step : choice) {
        step.why = Tr::tr("Choose what to run, and GPU Ready finds the version that suits this computer.");
        std::get<FollowPlan>(step.action).any_goal = true;
    }
    QStringList evidence{
        no_python ? Tr::tr("No Python environment was found.")
                  : Tr::tr("%1 has none of PyTorch, JAX, TensorFlow and ONNX Runtime.").arg(environment.path)};
    check.add({.id = finding_id::framework_missing,
               .severity = plan.runs_on_gpu ? Severity::Warning : Severity::Info,
               .summary = Tr::tr("Neither PyTorch nor a similar library is installed yet."),
               .evidence = evidence + environmentsWithFrameworks(check),
               .fix = choice,
               .sources = plan.sources});
    if (plan.runs_on_gpu && plan.needs.contains("python") && !environment.python.isEmpty()) {
        const QString built = hasOwnBuilds(plan.goal, check.facts.catalog) ? plan.title : titleOf(plan.framework);
        check.add({.id = finding_id::python_unsupported,
                   .severity = Severity::Warning,
                   .summary = Tr::tr("No version of %1 for your GPU is made for Python %2.")
                                  .arg(built, leadingSegments(environment.python, 2)),
                   .evidence = {Tr::tr("%1 is for Python %2.").arg(titleOf(*plan.build), pythonRange(*plan.build))},
                   .fix = check.planSteps(std::nullopt)});
    }
}

void nameBetterEnvironment(EnvironmentCheck& check, const Installed& installed) {
    const Catalog& catalog = check.facts.catalog;
    const auto faulty = std::ranges::find_if(
        check.findings.begin() + static_cast<std::ptrdiff_t>(check.framework_start), check.findings.end(),
        [&](const Finding& finding) {
            return finding.severity == Severity::Error && catalog.layerOf(finding.id) == Layer::Framework;
        });
    if (faulty == check.findings.end()) {
        return;
    }
    for (const Environment& other : check.facts.snapshot.environments) {
        const auto build = &other == &check.environment || !other.missing_interpreter.isEmpty()
                               ? std::nullopt
                               : installedBuild(other, installed.build.framework, check.facts.snapshot, catalog);
        const auto runs = [&](int gpu) {
            const Fit result = fit(*build, check.gpu(gpu), hostOf(check.facts.snapshot, &other), catalog);
            return result.runs() && result.path != CodePath::Override;
        };
        if (build && std::ranges::any_of(check.gpus, runs)) {
            faulty->fix.insert(
                faulty->fix.begin(),
                {.why = Tr::tr("You already have %1, whose %2 fits your GPU. Use that environment, or fix "
                               "this one with the steps below. To check it, run:")
                            .arg(other.path, titleOf(*build)),
                 .action = OwnCommand{OwnCommand::Kind::Check, other.path},
                 .alternative = true});
            return;
        }
    }
}

void judgeHost(EnvironmentCheck& check, const Installed& installed) {
    const Build& build = installed.build;
    const System& system = check.facts.snapshot.system;
    const Fit fit{.obstacles = hostObstacles(build, check.host)};
    if (const Obstacle* platform = fit.obstacle(Obstacle::Kind::Platform)) {
        const bool by_glibc = isForPlatform(build, check.host);
        check.add(
            {.id = finding_id::platform_unsupported,
             .summary = (by_glibc && !check.host.musl ? Tr::tr("%1 needs a newer Linux than this one.")
                                                      : Tr::tr("%1 is made for another kind of computer."))
                            .arg(titleOf(build)),
             .evidence = {platform->reason,
                          by_glibc && !check.host.musl
                              ? Tr::tr("glibc is part of the distribution, and can't safely be upgraded by itself.")
                              : ""},
             .fix = check.planSteps(build.framework),
             .sources = build.provenance.sources});
    }
    if (fit.obstacle(Obstacle::Kind::Avx) != nullptr) {
        const Plan& plan = check.plan(Framework::PyTorch);
        Finding finding{
            .id = finding_id::cpu_lacks_avx,
            .summary = Tr::tr("%1 can't start on this computer's CPU, which lacks a feature that it needs (AVX).")
                           .arg(titleOf(build)),
            .evidence = {system.cpu_name.isEmpty() ? Tr::tr("The CPU does not have AVX instructions.")
                                                   : Tr::tr("%1 does not have AVX instructions.").arg(system.cpu_name),
                         Tr::tr("Programs stop with \"Illegal instruction\"."),
                         Tr::tr("The GPU is not at fault, and no driver or setting helps.")},
            .sources = build.provenance.sources};
        if (plan.build != nullptr && check.environment.package(u"torch") == nullptr) {
            finding.evidence.append(Tr::tr("%1 runs without AVX; the steps install it.").arg(titleOf(*plan.build)));
            finding.fix = check.planSteps(Framework::PyTorch);
        } else {
            finding.fix = {{.why = Tr::tr("Use PyTorch or ONNX Runtime, which run without AVX.")}};
        }
        check.add(std::move(finding));
    }
    judgePython(check, installed, fit.obstacle(Obstacle::Kind::Python));
    judgeAge(check, installed);
}

} // namespace gpuready
