#include "app/setup/actions.h"

#include "app/fit/fit.h"
#include "app/fit/frameworks.h"
#include "app/live/test_request.h"
#include "app/planner/destination.h"
#include "app/planner/rendering.h"
#include "app/setup/folder.h"
#include "app/setup/refusal.h"
#include "app/setup/usage.h"
#include "db/catalog.h"
#include "db/names.h"
#include "probes/platform/tr.h"

#include <QDir>

namespace gpuready {
namespace {

QStringList cautionsOf(const SetupPlan& setup, const Snapshot& snapshot, const Catalog& catalog) {
    const Plan& plan = setup.plan;
    QStringList cautions;
    if (!plan.runs_on_gpu) {
        cautions << Tr::tr("This environment will not use a GPU.") + ' ' + plan.summary;
    } else if (plan.needs.contains("driver")) {
        cautions << Tr::tr("%1 can't use the GPU until you have installed or changed its driver. That needs "
                           "administrator rights, so "
                           "set-up only shows the steps. It can make the environment now, and test it on the CPU.")
                        .arg(plan.goalTitle());
    } else if (!setup.own_steps.empty()) {
        cautions << Tr::tr("The GPU may not work until you have taken the steps that are left to you. Set-up only "
                           "shows them.");
    }
    for (const auto& [name, value] : plan.env) {
        cautions << Tr::tr("%1 uses this GPU only with the environment variable %2=%3. Set-up sets it for its tests, "
                           "and shows how "
                           "to set it for your own work.")
                        .arg(plan.goalTitle(), name, value);
    }
    for (const QString& gpu : plan.left_out) {
        cautions << Tr::tr("Left out: %1").arg(gpu);
    }
    if (!setup.request.machine.root.isEmpty()) {
        cautions << Tr::tr("The build is chosen for the captured machine. It is installed on this computer, and tested "
                           "on its CPU.");
    }
    if (const QString gpu = setup.tests_on_cpu ? QString() : displayGpuFor(*plan.build, snapshot, catalog);
        !gpu.isEmpty()) {
        cautions << Tr::tr("The tests at the end run on the %1, which also draws your screen. They are small, but a "
                           "faulty build or driver can freeze the screen, so save your work first.")
                        .arg(gpu);
    }
    return cautions;
}

QString titleOfInstall(const Install& install, const Step& step, const Plan& plan) {
    if (install == pipUpgrade(install.target)) {
        return Tr::tr("Update pip");
    }
    if (install == plan.installs.front()) {
        return Tr::tr("Install %1").arg(titleOf(*plan.build));
    }
    if (install != plan.installs.back()) {
        return step.why.chopped(1);
    }
    return plan.request.project ? Tr::tr("Install the project's packages, from a rewritten copy of its file")
                                : Tr::tr("Install the packages that go with it");
}

// A project's own files are never changed.
void useRewrittenCopy(Install& install, const SetupPlan& setup) {
    install.file = (setup.repairs ? scratchOf(setup.folder) : setup.folder) + QDir::separator() + rewritten_file;
    // pip checks hashes only where every package has one, and the framework has none.
    for (QString& requirement : install.requirements) {
        if (const auto hashes = setup.plan.hashes.find(requirement);
            hashes != setup.plan.hashes.end() && install.target.installer == Installer::Uv) {
            requirement += " --hash=" + hashes->second.join(" --hash=");
        }
    }
}

SetupAction actionOf(const Step& step, const SetupPlan& setup) {
    const Plan& plan = setup.plan;
    SetupAction action{.title = step.why.chopped(1), .action = step.action};
    if (const auto* create = std::get_if<CreateEnvironment>(&step.action)) {
        action.title = Tr::tr("Make a new environment with Python %1").arg(setup.python);
        if (create->uv_python == setup.python) {
            action.remark = Tr::tr("Unless it has that Python, uv downloads it into a folder of its own, where it "
                                   "stays. The system's Python is left alone.");
        }
    } else if (auto* install = std::get_if<Install>(&action.action)) {
        action.title = titleOfInstall(*install, step, plan);
        if (plan.request.project && plan.installs.size() > 1 && *install == plan.installs.back()) {
            useRewrittenCopy(*install, setup);
        }
        install->wheels = setup.request.wheels;
    } else if (auto* uninstall = std::get_if<Uninstall>(&action.action)) {
        uninstall->asks = false;
    } else if (action.isTest()) {
        const bool has_job = plan.goal != idOf(plan.framework) && setup.last_steps.empty();
        action.title = (setup.tests_on_cpu ? Tr::tr("Test %1 on the CPU") : Tr::tr("Test %1 on the GPU"))
                           .arg(has_job ? plan.title : titleOf(plan.framework));
    }
    return action;
}

} // namespace

SetupRequest withCheckedWheels(SetupRequest request) {
    if (!request.wheels.isEmpty()) {
        request.wheels = resolvedPath(request.wheels);
        if (QDir(request.wheels).entryList({"*.whl"}, QDir::Files).isEmpty()) {
            throw Refusal(Tr::tr("%1 is not a folder with .whl files in it.").arg(request.wheels));
        }
    }
    return request;
}

// The steps for the system are left to the user, and the plan's variables are set for the tests alone.
void addPlanActions(SetupPlan& setup, const Snapshot& snapshot, const Catalog& catalog) {
    const Plan& plan = setup.plan;
    setup.own_steps = plan.systemSteps();
    setup.cautions = cautionsOf(setup, snapshot, catalog);
    for (const Step& step : plan.environmentSteps()) {
        const auto* install = std::get_if<Install>(&step.action);
        const bool needs_network =
            install != nullptr && *install == pipUpgrade(install->target) && !setup.request.wheels.isEmpty();
        if (step.id == application_step) {
            setup.last_steps.push_back(step);
        } else if (!argumentsOf(step.action).isEmpty() && !step.alternative && !step.root && !needs_network) {
            setup.actions.push_back(actionOf(step, setup));
        }
    }
    const Application* application = catalog.application(plan.goal);
    // A repair adds no Jupyter to an environment that had none.
    const auto is_there = [&](const QString& extra) {
        return !setup.repairs || isPartOf(plan.framework, extra, catalog) || plan.pypi_requirements.contains(extra) ||
               snapshot.environments.front().package(extra) != nullptr;
    };
    if (application != nullptr && !application->start_command.isEmpty() &&
        std::ranges::all_of(application->extras, is_there)) {
        const QString present = setup.repairs ? snapshot.environments.front().application : QString();
        const QString folder = present.isEmpty() ? setup.folder + QDir::separator() + plan.title : present;
        setup.start_title = application->start_title;
        setup.start_command = startCommandOf(*application, setup.interpreter(), folder);
    }
}

} // namespace gpuready
