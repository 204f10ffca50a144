#include "app/rules/stack.h"

#include "app/fit/engines.h"
#include "app/fit/fit.h"
#include "app/fit/frameworks.h"
#include "app/model/assessment.h"
#include "app/planner/driver_steps.h"
#include "db/catalog.h"
#include "db/names.h"
#include "probes/platform/tr.h"
#include "probes/version.h"

#include <algorithm>

namespace gpuready {
namespace {

using State = StackLink::State;

// The parts of a link that were seen, and what to say when there are none.
struct Parts {
    QStringList seen;
    QString otherwise;
    bool known = true;
};

Parts gpuParts(const Assessment& assessment) {
    Parts parts{.otherwise = assessment.snapshot.gpus ? Tr::tr("None found") : Tr::tr("Not known")};
    for (const int index : workingGpus(assessment.gpus)) {
        parts.seen.append(assessment.gpus[index].name);
        parts.known = parts.known && assessment.gpus[index].isInCatalog();
    }
    return parts;
}

Parts driverParts(const Assessment& assessment) {
    const Snapshot& snapshot = assessment.snapshot;
    Parts parts{.otherwise = assessment.gpus.empty() ? Tr::tr("None") : Tr::tr("Not known")};
    for (const int index : workingGpus(assessment.gpus)) {
        const Gpu& gpu = assessment.gpus[index];
        parts.known = parts.known && hasComputeDriver(snapshot, gpu) == true;
        if (gpu.vendor == Vendor::Nvidia && !snapshot.nvidia.version.isEmpty()) {
            parts.seen.append("NVIDIA " + snapshot.nvidia.version);
        } else if (snapshot.system.os == Os::Windows && gpu.seen.driver) {
            parts.seen.append(hasMakersDriver(gpu.seen)
                                  ? (titleOf(gpu.vendor) + ' ' + gpu.seen.driver_version).trimmed()
                                  : Tr::tr("None for %1").arg(titleOf(gpu.vendor)));
        } else if (gpu.seen.driver) {
            const QString kernel = snapshot.system.kernel.section('-', 0, 0);
            const QString bound =
                kernel.isEmpty() ? *gpu.seen.driver : Tr::tr("%1 (kernel %2)").arg(*gpu.seen.driver, kernel);
            parts.seen.append(gpu.seen.driver->isEmpty() ? Tr::tr("None for %1").arg(titleOf(gpu.vendor)) : bound);
        }
    }
    return parts;
}

Parts runtimeParts(const Assessment& assessment) {
    Parts parts{.otherwise = assessment.installed.empty() ? Tr::tr("Comes with the program") : Tr::tr("None")};
    for (const Build& build : assessment.installed) {
        if (build.runtime != Runtime::Cpu) {
            parts.seen.append((titleOf(build.runtime) + ' ' + build.runtime_version).trimmed());
        }
    }
    return parts;
}

Parts frameworkParts(const Assessment& assessment) {
    Parts parts{.otherwise = Tr::tr("Not installed")};
    for (const Build& build : assessment.installed) {
        parts.seen.append(titleOf(build));
    }
    return parts;
}

Parts addOnParts(const Assessment& assessment, const Catalog& catalog) {
    Parts parts{.otherwise = Tr::tr("None")};
    if (!assessment.snapshot.environments.empty()) {
        for (const Package* package : addOnsIn(assessment.snapshot.environments.front(), catalog)) {
            parts.seen.append(package->name + ' ' + publicVersion(package->version));
        }
    }
    return parts;
}

Parts engineBackendParts(const Engine* engine) {
    Parts parts{.otherwise = Tr::tr("Comes with the program")};
    if (engine != nullptr) {
        parts.otherwise = engine->backends ? Tr::tr("None for a GPU") : Tr::tr("Not known");
        for (const EngineDevice& device : gpusFoundBy(*engine)) {
            parts.seen.append(engineBackendTitle(device.backend));
        }
        for (const QString& backend : parts.seen.isEmpty() ? engine->backends.value_or(QStringList()) : QStringList()) {
            parts.seen.append(engineBackendTitle(backend));
        }
    }
    return parts;
}

bool hasRuntimeForGpu(const Assessment& assessment, const Catalog& catalog) {
    return std::ranges::any_of(assessment.installed, [&](const Build& build) {
        return std::ranges::any_of(assessment.gpus, [&](const Gpu& gpu) {
            return fit(build, gpu, {.os = assessment.snapshot.system.os}, catalog).path != CodePath::None;
        });
    });
}

State stateOf(const Assessment& assessment, std::initializer_list<Layer> layers, State otherwise,
              const Catalog& catalog) {
    const auto has = [&](Severity severity) {
        return std::ranges::any_of(assessment.findings, [&](const Finding& finding) {
            return finding.severity == severity &&
                   std::ranges::find(layers, catalog.layerOf(finding.id)) != layers.end();
        });
    };
    if (has(Severity::Error)) {
        return State::Broken;
    }
    return has(Severity::Warning) ? State::Warning : otherwise;
}

} // namespace

std::vector<const Package*> addOnsIn(const Environment& environment, const Catalog& catalog) {
    QStringList names = packagesWithRole({PackageRole::Companion}, catalog);
    for (const AddOn& add_on : catalog.add_ons) {
        names.append(add_on.package);
    }
    names.removeDuplicates();
    std::vector<const Package*> packages;
    for (const QString& name : names) {
        if (const Package* package = environment.package(name)) {
            packages.push_back(package);
        }
    }
    return packages;
}

std::vector<StackLink> stackOf(const Assessment& assessment, const Catalog& catalog) {
    const auto link = [&](const char* id, const QString& title, Parts parts, std::initializer_list<Layer> layers) {
        parts.seen.removeDuplicates();
        const State quiet = parts.known && !parts.seen.isEmpty() ? State::Sound : State::Unknown;
        const State state = stateOf(assessment, layers, quiet, catalog);
        const bool comes_with_install = *layers.begin() >= Layer::Runtime && parts.seen.isEmpty();
        return StackLink{id, title, parts.seen.isEmpty() ? parts.otherwise : parts.seen.join(", "), state,
                         assessment.awaits_install && comes_with_install};
    };
    if (const EngineRow* row = catalog.engine(assessment.engine)) {
        const Engine* engine = installedEngine(row->id, assessment.snapshot);
        const QStringList name =
            engine != nullptr ? QStringList{(row->title + ' ' + engine->version).trimmed()} : QStringList();
        return {
            link("gpu", Tr::tr("GPU"), gpuParts(assessment), {Layer::Gpu}),
            link("driver", Tr::tr("Driver"), driverParts(assessment), {Layer::Driver, Layer::Access}),
            link("runtime", Tr::tr("Runtime"), engineBackendParts(engine), {Layer::Runtime}),
            link("framework", Tr::tr("Program"), {name, Tr::tr("Not installed")}, {Layer::Framework, Layer::Running}),
            {"add-ons", Tr::tr("Add-ons"), Tr::tr("None needed"), State::Sound}};
    }
    std::vector links{
        link("gpu", Tr::tr("GPU"), gpuParts(assessment), {Layer::Gpu, Layer::Running}),
        link("driver", Tr::tr("Driver"), driverParts(assessment), {Layer::Driver, Layer::Access}),
        link("runtime", Tr::tr("Runtime"), runtimeParts(assessment), {Layer::Runtime}),
        link("framework", Tr::tr("Framework"), frameworkParts(assessment), {Layer::Framework, Layer::Abilities}),
        link("add-ons", Tr::tr("Add-ons"), addOnParts(assessment, catalog), {Layer::AddOns})};
    if (StackLink& runtime = links.at(2); runtime.state == State::Sound && !hasRuntimeForGpu(assessment, catalog)) {
        runtime.state = assessment.gpus.empty() ? State::Unknown : State::Warning;
        runtime.detail =
            assessment.gpus.empty() ? runtime.detail : Tr::tr("%1, which is not for this GPU").arg(runtime.detail);
    }
    // An environment without add-ons has none that could be wrong.
    if (links.back().state == State::Unknown && !assessment.installed.empty()) {
        links.back().state = State::Sound;
    }
    return links;
}

CudaVersions cudaVersionsOf(const Assessment& assessment, const Catalog& catalog) {
    const Snapshot& snapshot = assessment.snapshot;
    if (std::ranges::find(assessment.gpus, Vendor::Nvidia, &Gpu::vendor) == assessment.gpus.end()) {
        return {};
    }
    CudaVersions versions{.driver = snapshot.nvidia.cuda_version};
    // A branch that shipped with a CUDA release knows that release.
    for (const CudaRelease& cuda : catalog.cuda_releases) {
        if (versions.driver.isEmpty() &&
            leadingSegments(cuda.linux_driver, 1) == leadingSegments(snapshot.nvidia.version, 1)) {
            versions.driver = cuda.version;
        }
    }
    if (!snapshot.cuda_toolkits.empty()) {
        versions.toolkit = snapshot.cuda_toolkits.front().version;
    }
    if (const auto build = std::ranges::find(assessment.installed, Runtime::Cuda, &Build::runtime);
        build != assessment.installed.end()) {
        versions.wheel = build->runtime_version;
    }
    return versions;
}

} // namespace gpuready
