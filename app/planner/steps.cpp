#include "app/planner/steps.h"

#include "app/fit/frameworks.h"
#include "app/fit/installed_build.h"
#include "app/model/in_words.h"
#include "app/planner/add_ons.h"
#include "app/planner/destination.h"
#include "app/planner/driver_steps.h"
#include "app/planner/variables.h"
#include "app/planner/wanted_packages.h"
#include "app/planner/windows_steps.h"
#include "db/catalog.h"
#include "db/names.h"
#include "probes/platform/tr.h"
#include "probes/python/requirement.h"
#include "probes/version.h"

#include <algorithm>

namespace gpuready {
namespace {

const QString freeze_file = "packages-before.txt";

const std::vector<Package>& packagesIn(const PlanContext& context) {
    static const std::vector<Package> none;
    return context.environment != nullptr && context.environment->packages ? *context.environment->packages : none;
}

bool isInstalled(const PlanContext& context, const QString& name) {
    return context.environment != nullptr && context.environment->package(name) != nullptr;
}

void addDriverSteps(Plan& plan, const Candidate& candidate, const PlanContext& context) {
    if (candidate.served.empty()) {
        return;
    }
    // The GPU that leaves the fewest drivers to choose from decides.
    const auto strictness = [&](const Served& served) {
        const Target& target = *served.gpu->target_row;
        return std::pair(!target.last_driver.isEmpty() && target.last_driver == candidate.last_driver,
                         target.open_module == u"required");
    };
    const Gpu& gpu = *std::ranges::max_element(candidate.served, {}, strictness)->gpu;
    const auto lacks_driver = [&](const Served& served) {
        return hasComputeDriver(context.snapshot, *served.gpu) == false;
    };
    if (candidate.needs_driver || std::ranges::any_of(candidate.served, lacks_driver)) {
        plan.needs.append("driver");
        plan.steps = driverSteps(context.snapshot, gpu, candidate.first_driver, context.catalog);
    }
    // A pasted text often leaves the driver out.
    if (plan.steps.empty() && context.environment != nullptr && context.environment->partial &&
        context.host.nvidia_driver.isEmpty() && context.host.driver_cuda.isEmpty() &&
        !candidate.first_driver.isEmpty()) {
        plan.steps.push_back({Tr::tr("Run nvidia-smi to see your driver's version. If it is older than %1, update the "
                                     "NVIDIA driver first.")
                                  .arg(candidate.first_driver)});
    }
    std::ranges::move(accessSteps(context.snapshot, gpu, candidate.build, context.catalog),
                      std::back_inserter(plan.steps));
    if (!plan.already_installed) {
        std::ranges::move(prerequisiteSteps(context.snapshot, gpu, *candidate.build, context.catalog),
                          std::back_inserter(plan.steps));
    }
}

QStringList requirementsOf(const Candidate& candidate, const PlanContext& context, QStringList& notes) {
    const Build& build = *candidate.build;
    QStringList devices;
    int oldest = std::numeric_limits<int>::max();
    for (const Served& served : candidate.served) {
        devices.append("device-" + served.fit.code->name);
        oldest = std::min(oldest, capabilityOf(served.gpu->target).value_or(oldest));
    }
    devices.removeDuplicates();
    QStringList requirements = build.requirements;
    requirements.replaceInStrings("device-{gfx}", devices.join(','));
    // A first install gets torchvision too. torchaudio has fallen behind PyTorch, so it comes only for those who use
    // it.
    requirements.removeIf([&](const QString& requirement) {
        const QString name = requirementName(requirement);
        const bool is_asked = std::ranges::count(context.asked, name, &Pin::target) > 0 ||
                              (context.application != nullptr && context.application->extras.contains(name) &&
                               !isInstalled(context, context.application->package));
        const bool is_first = !isInstalled(context, "torch") || !context.anchor.isEmpty();
        return (name == u"torchaudio" || (name == u"torchvision" && !is_first)) && !isInstalled(context, name) &&
               !is_asked;
    });

    // PyTorch pins its libraries itself; the others take the newest.
    const bool takes_newest = context.channel.isEmpty() && build.framework != Framework::PyTorch &&
                              build.runtime == Runtime::Cuda && build.brings_runtime;
    for (const DependencyLimit& limit : context.catalog.dependency_limits) {
        if (takes_newest && oldest < capabilityOf(limit.below_target) &&
            satisfies(build.runtime_version, limit.cuda_versions) == true) {
            requirements.append(limit.package + limit.specifier);
            notes.append(limit.reason + ' ' + Tr::tr("The install command therefore holds it back."));
        }
    }
    return requirements;
}

// The framework, and the runtime packages that only it uses: those for CUDA 12 and 13 overwrite each other's files.
QStringList packagesToRemove(const PlanContext& context) {
    const std::vector<Package>& packages = packagesIn(context);
    QStringList names;
    for (const Package& package : packages) {
        if (isPartOf(context.framework, package.name, context.catalog)) {
            names.append(package.name);
        }
    }
    // An installer takes a package for whole as long as it is listed.
    if (context.environment != nullptr) {
        const Environment& environment = *context.environment;
        std::vector<const Package*> loaded =
            environment.withRequirements(partsOf(environment, context.framework, context.catalog));
        std::ranges::copy(importedBy(environment, context.framework, context.catalog), std::back_inserter(loaded));
        for (const Package* package : loaded) {
            if (!package->damaged_files.value_or(QStringList()).isEmpty() && !names.contains(package->name)) {
                names.append(package->name);
            }
        }
    }
    const bool shares_runtime = std::ranges::any_of(enum_names<Framework>, [&](const auto& other) {
        return other.value != context.framework && !packages.empty() &&
               installedPackage(*context.environment, other.value, context.catalog) != nullptr;
    });
    for (qsizetype before = 0; !shares_runtime && before != names.size();) {
        before = names.size();
        for (const Package& package : packages) {
            const auto is_user = [&](bool removed) {
                return [&, removed](const Package& other) {
                    return names.contains(other.name) == removed && dependencyOn(other, package.name) != nullptr;
                };
            };
            if (hasRole(package.name, PackageRole::Runtime, context.catalog) && !names.contains(package.name) &&
                std::ranges::any_of(packages, is_user(true)) && std::ranges::none_of(packages, is_user(false))) {
                names.append(package.name);
            }
        }
    }
    return names;
}

void addRemovalSteps(Plan& plan, const PlanContext& context, const Destination& destination,
                     const QStringList& stranded) {
    if (destination.is_new || packagesIn(context).empty()) {
        return;
    }
    plan.steps.push_back({Tr::tr("Save the list of what is installed now, so that you can go back to it."),
                          SavePackageList{destination.target, freeze_file}});
    // conda replaces its own packages by itself, and only it can remove them cleanly.
    const QString why = Tr::tr("Uninstall the old %1.").arg(titleOf(context.framework));
    QStringList names = plan.keeps_build || context.channel == context.goal ? QStringList() : packagesToRemove(context);
    QStringList of_conda;
    for (const QString& name : QStringList(names)) {
        if (context.environment->package(name)->installer == u"conda" && context.environment->kind == u"conda") {
            names.removeAll(name);
            of_conda.append(name == u"torch" ? "pytorch" : name);
        }
    }
    if (!of_conda.isEmpty() && context.channel != u"conda") {
        plan.steps.push_back({why, Uninstall{.target = condaTarget(destination), .packages = of_conda}});
    }
    if (!names.isEmpty()) {
        plan.steps.push_back({why, Uninstall{.target = destination.target, .packages = names, .asks = false}});
    }
    if (!stranded.isEmpty()) {
        plan.steps.push_back({Tr::tr("Uninstall what was compiled for the old %1, and would fail with the new one: %2.")
                                  .arg(titleOf(context.framework), inWords(stranded)),
                              Uninstall{.target = destination.target, .packages = stranded, .asks = false}});
    }
}

std::vector<Install> installsOf(const Plan& plan, const Destination& destination, const PlanContext& context,
                                const PlanRequest& request) {
    const bool by_conda = context.channel == u"conda";
    const Install plain{.target = destination.target,
                        .wheels = request.new_environment ? request.new_environment->wheels : QString()};
    std::vector installs{plain};
    installs.back().target = by_conda ? condaTarget(destination) : destination.target;
    installs.back().requirements = plan.requirements;
    installs.back().index_url = plan.build->index_url;
    installs.back().index_is_extra = plan.build->index_is_extra;
    if (!plan.pypi_requirements.isEmpty()) {
        Install& others = installs.emplace_back(plain);
        others.requirements = plan.pypi_requirements;
        others.only_wheels = !context.requirements.isEmpty() && !request.builds_sources;
        // An application may pin torchvision, and on PyPI each release of that suits the torch that it pins.
        const bool picks_companions = context.application != nullptr && plan.build->channel == u"pypi";
        // Naming the framework again keeps the installer from swapping it for another build.
        for (const QString& requirement : plan.requirements) {
            if (const QString name = requirementName(requirement); isPartOf(plan.framework, name, context.catalog) &&
                                                                   !by_conda &&
                                                                   (name == u"torch" || !picks_companions)) {
                others.requirements.append(requirement.contains(u"==") ? name + "==" + requirement.section("==", 1)
                                                                       : requirement);
            }
        }
        if (by_conda) {
            others.requirements.append(packagesOf(plan.framework, context.catalog).first() +
                                       ">=" + plan.build->version);
        }
    }
    return installs;
}

void addInstallSteps(Plan& plan, const Candidate& candidate, const PlanContext& context) {
    const Build& build = *candidate.build;
    if (!build.guide_url.isEmpty()) {
        plan.steps.push_back({Tr::tr("Install %1 in that environment, as this guide describes: %2")
                                  .arg(titleOf(build), build.guide_url)});
        return;
    }
    const bool brings = build.brings_runtime && build.runtime != Runtime::Cpu;
    const QString why = brings
                            ? Tr::tr("Install %1. It brings its own %2 libraries, so the system needs only the driver.")
                                  .arg(titleOf(build), titleOf(build.runtime))
                            : Tr::tr("Install %1.").arg(titleOf(build));
    const auto is_there = [&](const QString& text) {
        return isInstalled(context, requirementName(text)) || context.channel == u"conda";
    };
    if (!plan.keeps_build || !std::ranges::all_of(plan.requirements, is_there)) {
        plan.steps.push_back({why, plan.installs.front()});
    }
    if (plan.installs.size() > 1) {
        const bool is_asked = !context.requirements.isEmpty() && candidate.broken_pins.empty();
        plan.steps.push_back(
            {is_asked ? Tr::tr("Install the other packages. The command keeps %1 as it is.").arg(titleOf(build))
                      : addOnReason(candidate),
             plan.installs.back()});
    }
}

Step verifyStep(const Destination& destination, const VerifyProgram& verify) {
    QString why = Tr::tr("Test it. You should see: %1").arg(verify.prints);
    if (verify.prints.isEmpty()) {
        why =
            verify.program.isEmpty() ? Tr::tr("Test it.") : Tr::tr("Test it. You should see a number and the device.");
    }
    return {why, Verify{destination.target.interpreter, verify.program}};
}

void addLastSteps(Plan& plan, const Candidate& candidate, const PlanContext& context, const Destination& destination) {
    for (const Served& served : candidate.served) {
        if (served.fit.path == CodePath::Override) {
            plan.env[gfx_override_variable] = served.gpu->target_row->gfx_override->value;
        }
    }
    for (const auto& [name, value] : plan.env) {
        if (plan.already_installed && context.snapshot.variable(name) == value) {
            continue;
        }
        plan.steps.push_back(variablesStep(
            context.snapshot, Tr::tr("Make ROCm treat the GPU as a close relative that the build has code for."),
            {name + '=' + value}));
    }
    addApplicationSteps(plan, context, destination);
    Build tested = *candidate.build;
    tested.runtime = candidate.served.empty() ? Runtime::Cpu : tested.runtime;
    const VerifyProgram verify =
        tested.guide_url.isEmpty() ? verifyProgram(plan.goal, tested, context.catalog) : VerifyProgram();
    plan.steps.push_back(verifyStep(destination, verify));
    if (!verify.remark.isEmpty()) {
        plan.notes.append(verify.remark);
    }
}

} // namespace

bool isInstalledBuild(const Build& build, const PlanContext& context) {
    if (context.environment != nullptr && context.channel == context.goal) {
        return std::ranges::all_of(build.requirements,
                                   [&](const QString& text) { return isInstalled(context, requirementName(text)); });
    }
    const Package* package = context.environment != nullptr
                                 ? installedPackage(*context.environment, build.framework, context.catalog)
                                 : nullptr;
    if (package != nullptr && build.channel == u"conda") {
        const auto installed = installedBuild(*context.environment, build.framework, context.snapshot, context.catalog);
        return package->installer == u"conda" && !isOlder(package->version, build.version) &&
               installed->runtime == build.runtime &&
               leadingSegments(installed->runtime_version, 1) == leadingSegments(build.runtime_version, 1);
    }
    return package != nullptr && (package->version == build.version + '+' + build.variant ||
                                  (package->version == build.version && build.channel == u"pypi"));
}

void addSteps(Plan& plan, const Candidate& candidate, const PlanContext& context, const PlanRequest& request) {
    const Build& build = *candidate.build;
    // Linux comes with a Python, and Windows does not.
    const bool has_no_python =
        context.host.os == Os::Windows && context.snapshot.libraries && context.snapshot.environments.empty();
    const bool needs_known_python =
        has_no_python ||
        ((!build.library_folder.isEmpty() || request.installer == Installer::Conda) && context.host.python.isEmpty());
    const QString new_python =
        needs_known_python && candidate.new_python.isEmpty() ? settledPython(build) : candidate.new_python;
    Destination destination = destinationFor(context, new_python, request);
    plan.python = new_python.isEmpty() ? leadingSegments(context.host.python, 2) : new_python;
    plan.requirements = requirementsOf(candidate, context, plan.notes);
    plan.pypi_requirements = build.pypi_requirements;
    plan.keeps_build = request.keep_if_current && candidate.changes() == 0 && isInstalledBuild(build, context);
    addWantedPackages(plan, candidate, context, request, destination.is_new && !plan.keeps_build);
    plan.lacks_requirements = !plan.missing.isEmpty();
    plan.already_installed = plan.keeps_build && !plan.lacks_requirements;
    plan.in_new_environment = destination.is_new && !plan.already_installed;
    plan.keeps_build = plan.keeps_build && !plan.in_new_environment;
    addDriverSteps(plan, candidate, context);
    if (context.host.os == Os::Windows && !plan.already_installed) {
        // uv has no trouble with long paths.
        const QString site = destination.target.installer == Installer::Pip ? destination.site : QString();
        std::ranges::move(windowsPrerequisites(build, site, context), std::back_inserter(plan.steps));
    }
    plan.system_steps = plan.steps.size();
    if (plan.already_installed) {
        destination = destinationIn(*context.environment, request.installer, plan.shell);
        destination.target.interpreter = context.environment->interpreter;
        plan.installs = installsOf(plan, destination, context, request);
        addLastSteps(plan, candidate, context, destination);
        return;
    }
    if (!candidate.new_python.isEmpty() && !context.host.python.isEmpty()) {
        plan.needs.append("python");
    }
    if (!candidate.broken_pins.empty() || candidate.needs_runtime) {
        plan.needs.append("packages");
    }
    if (candidate.needs_runtime) {
        const QString guide = context.catalog.link(build.runtime == Runtime::Rocm ? u"rocm" : u"cuda-toolkit");
        plan.steps.push_back({.why = Tr::tr("This build brings no libraries of its own. Unless you have it, install "
                                            "%1, leaving your driver as it is: %2")
                                         .arg(build.system_needs, guide),
                              .root = true});
        ++plan.system_steps;
    }
    const AddOnChanges add_ons = addOnChanges(candidate, context, plan.python, destination.is_new);
    for (const QString& text : add_ons.requirements) {
        // What was asked for in any version gives way to the one that is known to fit.
        plan.pypi_requirements.removeAll(requirementName(text));
        if (std::ranges::count(plan.pypi_requirements, requirementName(text), requirementName) == 0) {
            plan.pypi_requirements.append(text);
        }
    }
    addInstalledChanges(plan, context, add_ons.stranded);
    plan.notes += add_ons.notes;
    plan.installs = installsOf(plan, destination, context, request);
    std::ranges::copy(destination.preparation, std::back_inserter(plan.steps));
    if (!build.index_url.isEmpty() && !plan.keeps_build && plan.installs.front().wheels.isEmpty() &&
        mayHaveOldPip(destination, context.environment)) {
        plan.steps.push_back(
            {Tr::tr("Update pip, because older versions fail on this download."), pipUpgrade(destination.target)});
    }
    addRemovalSteps(plan, context, destination, add_ons.stranded);
    addInstallSteps(plan, candidate, context);
    addLastSteps(plan, candidate, context, destination);
}

void addSteps(Plan& plan, const OtherWay& way, const PlanContext& context, const PlanRequest& request) {
    if (way.requirements.isEmpty()) {
        plan.steps.push_back({.why = way.remark, .id = plan.goal + "/guide"});
        return;
    }
    const Build pythons{.python_min = way.python_min, .python_max = way.python_max};
    const std::vector<Obstacle> obstacles = hostObstacles(pythons, {.python = context.host.python});
    const Destination destination =
        destinationFor(context, obstacles.empty() ? QString() : obstacles.front().needed, request);
    plan.steps = destination.preparation;
    addRemovalSteps(plan, context, destination, {});
    plan.steps.push_back({Tr::tr("Install %1 with %2.").arg(titleOf(plan.framework), way.title),
                          Install{.target = destination.target, .requirements = way.requirements}});
    plan.steps.push_back(verifyStep(destination, {.program = way.program}));
    plan.notes = {way.remark, Tr::tr("It needs Python %1.").arg(pythonRange(pythons))};
}

} // namespace gpuready
