#include "app/planner/engine_plan.h"

#include "app/fit/engines.h"
#include "app/fit/vulkan.h"
#include "app/planner/destination.h"
#include "app/planner/driver_steps.h"
#include "app/planner/rendering.h"
#include "app/planner/variables.h"
#include "app/planner/vulkan_steps.h"
#include "db/catalog.h"
#include "probes/platform/tr.h"
#include "probes/version.h"

#include <algorithm>

namespace gpuready {
namespace {

bool isServer(const EngineRow& engine) {
    return engine.id == u"ollama";
}

// Ollama's script makes a service of it.
bool isService(const EngineRow& engine, const Snapshot& snapshot) {
    const Engine* installed = installedEngine(engine.id, snapshot);
    return isServer(engine) && snapshot.system.os != Os::Windows &&
           (installed != nullptr ? installed->service.has_value() : !inContainer(snapshot));
}

// A copy that has another of the GPU's ways need not be replaced.
const EngineWay* chosenWay(const std::vector<const EngineWay*>& ways, const Engine* installed) {
    const auto at_hand = std::ranges::find_if(ways, [&](const EngineWay* way) {
        return installed != nullptr && installed->backends && installed->backends->contains(way->backend);
    });
    return at_hand != ways.end() ? *at_hand : ways.front();
}

bool isInstalled(const EngineWay& way, const Engine* installed, const Gpu* gpu, const Catalog& catalog) {
    if (installed == nullptr || gpu == nullptr) {
        return installed != nullptr;
    }
    const bool has_backend =
        installed->backends ? installed->backends->contains(way.backend) : usesGpu(*installed) == true;
    return has_backend && hasCodeFor(*installed, way.backend, *gpu, catalog) != false &&
           (usesGpu(*installed) == true || !isOlder(installed->version, way.least_version));
}

std::vector<Step> systemSteps(const EngineWay& way, const Snapshot& snapshot, const Gpu& gpu, const Catalog& catalog) {
    if (way.backend == u"vulkan") {
        return vulkanAdvice(snapshot, gpu, catalog).steps;
    }
    const bool needs_driver = hasComputeDriver(snapshot, gpu) == false || isOlder(snapshot.nvidia.version, way.driver);
    return needs_driver ? driverSteps(snapshot, gpu, way.driver, catalog) : std::vector<Step>();
}

// Returns the interpreter that gets the package.
QString addPackageSteps(Plan& plan, const EngineWay& way, const Snapshot& snapshot, const Catalog& catalog) {
    const bool has_environment = plan.request.environment == 0 && !snapshot.environments.empty();
    const Environment* environment = has_environment ? &snapshot.environments.front() : nullptr;
    PlanContext context = planContextOf(snapshot, {}, catalog, plan.framework, environment);
    context.goal = plan.goal;
    if (plan.already_installed && environment != nullptr) {
        return environment->interpreter;
    }
    QString new_python;
    for (int minor = 20; satisfies(context.host.python, way.python) != true && minor > 7; --minor) {
        if (const QString version = "3." + QString::number(minor);
            !way.python.isEmpty() && satisfies(version, way.python) == true) {
            new_python = version;
            break;
        }
    }
    const Destination destination = destinationFor(context, new_python, plan.request);
    std::ranges::copy(destination.preparation, std::back_inserter(plan.steps));
    // PyPI has only its source, which would be built for the CPU.
    Install install{.target = destination.target,
                    .requirements = {plan.goal},
                    .index_url = way.index_url,
                    .index_is_extra = true,
                    .keeps_no_cache = true,
                    .only_wheels = true};
    install.target.installer = install.target.installer == Installer::Conda ? Installer::Pip : install.target.installer;
    if (!destination.is_new && installedEngine(plan.goal, snapshot) != nullptr) {
        install.mode = Install::Mode::Reinstall;
    }
    plan.steps.push_back({way.how, install});
    return destination.target.interpreter;
}

void describe(Plan& plan, const EngineWay& way, const Gpu* gpu, const Snapshot& snapshot, bool has_gpus) {
    if (gpu == nullptr) {
        plan.summary = has_gpus
                           ? Tr::tr("%1 is not known to run on your GPU here, but it runs on the CPU.").arg(plan.title)
                           : Tr::tr("There is no GPU for %1 to run on, but it runs on the CPU.").arg(plan.title);
        return;
    }
    plan.summary = (plan.already_installed ? Tr::tr("%1 is installed already, and can use the %2 through %3.")
                                           : Tr::tr("Install %1, which uses the %2 through %3."))
                       .arg(plan.title, gpu->name, engineBackendTitle(way.backend));
    if (way.backend == u"vulkan" && vulkanFit(*gpu, snapshot).state != VulkanFit::State::Usable) {
        plan.confidence = Tr::tr("That needs Vulkan %1, which nearly all GPUs since 2015 have. It is not known yet "
                                 "whether this one does.")
                              .arg(least_vulkan);
    }
}

} // namespace

Plan planForEngine(const EngineRow& engine, const Snapshot& snapshot, const std::vector<Gpu>& gpus,
                   const Catalog& catalog, const PlanRequest& request) {
    Plan plan{.goal = engine.id, .shell = shellOf(snapshot), .title = engine.title, .request = request};
    const std::vector<int> working = workingGpus(gpus);
    const auto served =
        std::ranges::find_if(working, [&](int index) { return !waysFor(engine, &gpus[index], snapshot).empty(); });
    const Gpu* gpu = served == working.end() ? nullptr : &gpus[*served];
    const auto ways = waysFor(engine, gpu, snapshot);
    if (ways.empty()) {
        plan.summary = Tr::tr("No way to install %1 on this system is known.").arg(engine.title);
        return plan;
    }
    const Engine* installed = installedEngine(engine.id, snapshot);
    const EngineWay& way = *chosenWay(ways, installed);
    plan.engine_backend = way.backend;
    plan.runs_on_gpu = gpu != nullptr;
    plan.already_installed = isInstalled(way, installed, gpu, catalog);
    plan.sources = way.provenance.sources;
    describe(plan, way, gpu, snapshot, !gpus.empty());

    const bool works = installed != nullptr && usesGpu(*installed) == true;
    if (gpu != nullptr && !works) {
        plan.steps = systemSteps(way, snapshot, *gpu, catalog);
        plan.needs = plan.steps.empty() ? QStringList() : QStringList{"driver"};
        plan.system_steps = plan.steps.size();
    }
    QString interpreter;
    if (!way.index_url.isEmpty()) {
        interpreter = addPackageSteps(plan, way, snapshot, catalog);
    } else if (!plan.already_installed) {
        plan.steps.push_back({.why = way.how,
                              .action = way.command.isEmpty() ? Action() : Verbatim{way.command},
                              .root = way.root,
                              .id = engine.id + "/install"});
    }
    if (!way.setting.isEmpty() && !works) {
        plan.env[way.setting.section('=', 0, 0)] = way.setting.section('=', 1);
        std::ranges::move(engineVariableSteps(engine, snapshot, {way.setting}), std::back_inserter(plan.steps));
    }
    plan.steps.push_back(engineTrialStep(engine, plan.already_installed ? installed : nullptr, interpreter));
    if (!plan.already_installed && !way.trial_command.isEmpty()) {
        plan.steps.back().action = Verbatim{way.trial_command};
    }
    if (!way.driver.isEmpty() && snapshot.nvidia.version.isEmpty() && plan.system_steps == 0) {
        plan.notes.append(Tr::tr("It needs NVIDIA driver %1 or later.").arg(way.driver));
    }
    if (isServer(engine)) {
        plan.steps.push_back(
            {Tr::tr("See where it runs. Under PROCESSOR you should see: 100% %1").arg(gpu != nullptr ? "GPU" : "CPU"),
             Run{{"ollama", "ps"}}});
    }
    return plan;
}

std::shared_ptr<const Plan> planForAnyEngine(const Snapshot& snapshot, const std::vector<Gpu>& gpus,
                                             const Catalog& catalog) {
    for (const EngineRow& engine : catalog.engines) {
        if (Plan plan = planForEngine(engine, snapshot, gpus, catalog, {.goal = engine.id}); plan.runs_on_gpu) {
            return std::make_shared<const Plan>(std::move(plan));
        }
    }
    return nullptr;
}

std::vector<Step> engineVariableSteps(const EngineRow& engine, const Snapshot& snapshot, const QStringList& changes) {
    const QString why =
        (changes.first().contains('=') ? Tr::tr("Give %1 the setting %2.") : Tr::tr("Take the setting %2 from %1."))
            .arg(engine.title, changes.join(", "));
    std::vector<Step> steps;
    if (isService(engine, snapshot)) {
        // A file of its own, named to be read last, leaves the user's other settings as they are.
        const QString folder = "/etc/systemd/system/ollama.service.d";
        const QString file =
            shellWord(folder + "/zz-" + changes.first().section('=', 0, 0).toLower() + ".conf", Shell::Posix);
        QStringList lines{"printf", R"(%s\n)", "[Service]"};
        for (const QString& change : changes) {
            lines.append((change.contains('=') ? "Environment=" : "UnsetEnvironment=") + change);
        }
        steps = {
            {why,
             Verbatim{"sudo mkdir -p " + folder + " && " + shellCommand(lines, Shell::Posix) + " | sudo tee " + file},
             Verbatim{"sudo rm " + file}, true}};
    } else if (isServer(engine) && snapshot.system.os == Os::Windows) {
        // The server starts from the Start menu, and so not with the terminal's variables.
        for (const QString& change : changes) {
            const QString value = change.contains('=') ? '\'' + change.section('=', 1) + '\'' : "$null";
            steps.push_back({why, Verbatim{QString("[Environment]::SetEnvironmentVariable('%1', %2, 'User')")
                                               .arg(change.section('=', 0, 0), value)}});
        }
    } else {
        steps = {variablesStep(snapshot, why, changes)};
    }
    std::ranges::move(engineRestartSteps(engine, snapshot), std::back_inserter(steps));
    return steps;
}

std::vector<Step> engineRestartSteps(const EngineRow& engine, const Snapshot& snapshot) {
    if (!isServer(engine)) {
        return {};
    }
    if (isService(engine, snapshot)) {
        return {{.why = Tr::tr("Restart Ollama."),
                 .action = Verbatim{"sudo systemctl daemon-reload && sudo systemctl restart ollama"},
                 .root = true}};
    }
    return {
        {.why =
             snapshot.system.os == Os::Windows
                 ? Tr::tr("Quit Ollama by its icon in the taskbar, if it is there, and start it from the Start menu.")
                 : Tr::tr("Stop Ollama if it runs, and start it in this terminal with \"ollama serve\". Go on in "
                          "another."),
         .id = "ollama/restart"}};
}

Step engineTrialStep(const EngineRow& engine, const Engine* installed, const QString& interpreter) {
    if (!interpreter.isEmpty()) {
        return {engine.trial, Verify{interpreter, engine.trial_command}};
    }
    QStringList words = engine.trial_command.split(' ');
    if (installed != nullptr && !isServer(engine) && !installed->path.isEmpty()) {
        // The one program of llama.cpp's install script has the others as its commands.
        words =
            (installed->path.endsWith(u"/llama") ? QStringList{installed->path, "cli"} : QStringList{installed->path}) +
            words.mid(1);
    }
    return {engine.trial, Run{words}};
}

} // namespace gpuready
