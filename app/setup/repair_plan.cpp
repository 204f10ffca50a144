#include "app/assistant/next_step.h"
#include "app/fit/fit.h"
#include "app/model/in_words.h"
#include "app/setup/actions.h"
#include "app/setup/backup.h"
#include "app/setup/folder.h"
#include "app/setup/refusal.h"
#include "app/setup/space.h"
#include "app/setup/uv.h"
#include "probes/platform/tr.h"
#include "probes/platform/users.h"
#include "probes/version.h"

#include <QDir>

namespace gpuready {
namespace {

void requireRepairable(const SetupPlan& setup) {
    const QString project = QFileInfo(setup.folder).path();
    if (QFileInfo(setup.folder).fileName() == u".venv" && QFileInfo::exists(project + "/uv.lock")) {
        throw Refusal(Tr::tr("uv manages this environment, and its next run would put the old packages back. Change "
                             "the pyproject.toml in %1 instead:")
                          .arg(QDir::toNativeSeparators(project)) +
                      "\n\n" + exportPlan(setup.plan, ExportFormat::Pyproject));
    }
    if (QFileInfo::exists(setup.folder + "/condabin")) {
        throw Refusal(
            Tr::tr("%1 is conda's base environment, which conda itself depends on. Set up a new environment instead.")
                .arg(setup.folder));
    }
    if (!isWritableFolder(nativePath(setup.folder))) {
        throw Refusal(Tr::tr("You can't write to %1, and GPU Ready never asks for administrator rights. Set up a new "
                             "environment instead.")
                          .arg(setup.folder));
    }
    if (const QStringList programs = programsUsing(setup.folder); !programs.isEmpty()) {
        throw Refusal(Tr::tr("%1 is in use by %2. Close that, and try again.").arg(setup.folder, inWords(programs)));
    }
}

// The plan names uv as a person would type it.
void findInstaller(SetupPlan& setup, const Snapshot& snapshot) {
    const auto point = [&](PythonTarget& target) {
        if (target.installer == Installer::Uv) {
            target.uv = setup.uv = findUv(snapshot);
        }
        if (target.uv.isEmpty()) {
            throw Refusal(Tr::tr("This environment has no pip, and uv was not found. Install uv, and try again."));
        }
    };
    for (SetupAction& each : setup.actions) {
        if (auto* install = std::get_if<Install>(&each.action)) {
            point(install->target);
        } else if (auto* uninstall = std::get_if<Uninstall>(&each.action)) {
            point(uninstall->target);
        }
    }
}

} // namespace

SetupPlan planRepair(const Assessment& assessment, const Catalog& catalog, const SetupRequest& request) {
    if (const QString why = whyNoRepair(assessment); !why.isEmpty()) {
        throw Refusal(why);
    }
    const Environment& environment = assessment.snapshot.environments.front();
    const QString folder = request.folder.isEmpty() ? environment.path : request.folder;
    SetupPlan setup{.request = withCheckedWheels(request),
                    .plan = assessment.plan,
                    .folder = resolvedPath(folder),
                    .python = leadingSegments(environment.python, 2),
                    .repairs = true,
                    .present_interpreter = environment.interpreter};
    requireRepairable(setup);

    const Plan& plan = setup.plan;
    setup.summary = plan.keeps_build
                        ? Tr::tr("This repairs %1, and keeps its %2.").arg(setup.folder, titleOf(*plan.build))
                        : Tr::tr("This repairs %1, by installing %2.").arg(setup.folder, titleOf(*plan.build));
    // A test that fails for want of a step that is the user's must not take a sound repair back.
    const auto is_needed = [](const Step& step) { return step.root || step.reboot; };
    setup.tests_on_cpu =
        !request.machine.root.isEmpty() || !plan.runs_on_gpu || std::ranges::any_of(plan.systemSteps(), is_needed);
    setup.actions.push_back({.title = Tr::tr("Keep a copy of the environment"),
                             .remark = Tr::tr("If anything fails, it is put back. The copy takes disk space only for "
                                              "the files that are replaced: at most %1.")
                                           .arg(sizeText(environmentBytes(setup.folder))),
                             .keeps_copy = true});
    addPlanActions(setup, assessment.snapshot, catalog);
    findInstaller(setup, assessment.snapshot);

    estimateSpace(setup, false);
    if (const QString problem = spaceProblem(setup); !problem.isEmpty()) {
        throw Refusal(problem);
    }
    return setup;
}

} // namespace gpuready
