#include "app/fit/fit.h"

#include "db/catalog.h"
#include "db/names.h"
#include "probes/platform/tr.h"
#include "probes/version.h"

#include <algorithm>

namespace gpuready {
namespace {

using Kind = Obstacle::Kind;

// Code for 8.6 runs on 8.9, but never across majors. An "a" target runs on itself alone.
bool familyCodeRuns(const QString& compiled, const QString& target) {
    const auto code = capabilityOf(compiled);
    const auto gpu = capabilityOf(target);
    if (!code || !gpu) {
        return false;
    }
    return compiled.endsWith('a') ? code == gpu : *code / 10 == *gpu / 10 && code <= gpu;
}

bool isEarlierCuda(const QString& version, const QString& than) {
    return isOlder(leadingSegments(version, 1), leadingSegments(than, 1));
}

bool ptxRuns(const QString& compiled, const QString& target) {
    const auto code = capabilityOf(compiled);
    return compiled.back().isDigit() ? code && code <= capabilityOf(target) : familyCodeRuns(compiled, target);
}

const BuildTarget* findCode(const Build& build, const auto& serves) {
    const auto found = std::ranges::find_if(build.targets, serves);
    return found == build.targets.end() ? nullptr : &*found;
}

const BuildTarget* machineCodeFor(const Build& build, const QString& target, const Catalog& catalog) {
    const Target* row = catalog.target(target);
    const bool shares_code = row != nullptr && !row->shares_code_from_cuda.isEmpty() &&
                             satisfies(build.runtime_version, QString(">=" + row->shares_code_from_cuda)) == true;
    return findCode(build, [&](const BuildTarget& code) {
        return code.code != u"ptx" && code.code != u"no-blas" &&
               (shares_code ? familyCodeRuns(code.name, target) : codeRunsOn(code.name, target, catalog));
    });
}

void findPath(const Build& build, const Gpu& gpu, const HostSystem& host, const Catalog& catalog, Fit& result) {
    const auto take = [&](const BuildTarget* code, CodePath path) {
        result.code = code;
        result.path = code != nullptr ? path : CodePath::None;
        return code != nullptr;
    };
    if (take(machineCodeFor(build, gpu.target, catalog), CodePath::Native)) {
        return;
    }
    // The driver compiles PTX for any later GPU, but cuDNN and cuBLAS of an earlier CUDA generation may not follow.
    const Target* row = gpu.target_row;
    const auto is_usable_ptx = [&](const BuildTarget& code) {
        return code.code == u"ptx" && ptxRuns(code.name, gpu.target);
    };
    if (take(findCode(build, is_usable_ptx), result.predates_gpu ? CodePath::Unknown : CodePath::Ptx)) {
        return;
    }
    // ROCm for Windows ignores the override.
    if (row != nullptr && row->gfx_override && host.os != Os::Windows &&
        !isOlder(row->gfx_override->last_rocm, leadingSegments(build.runtime_version, 2))) {
        take(machineCodeFor(build, row->gfx_override->as_target, catalog), CodePath::Override);
    }
}

void checkCode(const Build& build, const Gpu& gpu, const HostSystem& host, const Catalog& catalog, Fit& result) {
    result.predates_gpu = gpu.target_row != nullptr && isEarlierCuda(build.runtime_version, gpu.target_row->first_cuda);
    if (gpu.target.isEmpty() && gpu.chip != nullptr) {
        result.obstacles.push_back(
            {Kind::LacksArch, Tr::tr("This build does not list %1 chips as supported.").arg(gpu.chip->name)});
    } else if (gpu.target.isEmpty() || build.targets.empty() || (gpu.vendor == Vendor::Intel && gpu.chip == nullptr)) {
        result.path = CodePath::Unknown;
    } else if (gpu.chip != nullptr && build.framework == Framework::PyTorch &&
               isOlder(leadingSegments(build.version, 2), gpu.chip->first_torch)) {
        result.obstacles.push_back(
            {Kind::LacksArch,
             Tr::tr("This build predates %1, which needs PyTorch %2.").arg(gpu.chip->name, gpu.chip->first_torch)});
    } else if (findPath(build, gpu, host, catalog, result); result.path == CodePath::None) {
        const bool listed =
            findCode(build, [&](const BuildTarget& code) { return code.name == gpu.target; }) != nullptr;
        result.obstacles.push_back(
            {Kind::LacksArch, (listed ? Tr::tr("This build lists %1 (%2), but its rocBLAS has no code for it.")
                                      : Tr::tr("This build has no code for %1 (%2)."))
                                  .arg(gpu.target, gpu.name)});
    }
}

void checkDriver(const Build& build, const Gpu& gpu, const HostSystem& host, const Catalog& catalog, Fit& result) {
    const QString floor = driverFloor(build, result.path, host.os, catalog);
    const QString first = gpu.target_row != nullptr ? gpu.target_row->first_driver : QString();
    const QString last = gpu.target_row != nullptr ? gpu.target_row->last_driver : QString();
    // NVIDIA's cuda-compat package lifts an old driver, which then reports the newer CUDA.
    const bool knows_older_cuda = isEarlierCuda(host.driver_cuda, build.runtime_version);
    const bool lifted = result.path == CodePath::Native && !host.driver_cuda.isEmpty() && !knows_older_cuda;
    if (isOlder(last, leadingSegments(floor, 1)) && result.path != CodePath::None) {
        result.obstacles.push_back(
            {Kind::Platform, Tr::tr("This build needs driver %1, and %2 is the last for this GPU.").arg(floor, last)});
    } else if (host.nvidia_driver.isEmpty() && knows_older_cuda) {
        result.obstacles.push_back({Kind::Driver,
                                    Tr::tr("This build needs a driver for CUDA %1, and this one goes up to CUDA %2.")
                                        .arg(leadingSegments(build.runtime_version, 1), host.driver_cuda),
                                    floor});
    } else if (isOlder(host.nvidia_driver, floor) && !lifted) {
        result.obstacles.push_back(
            {Kind::Driver,
             Tr::tr("This build needs driver %1 or newer, and this one is %2.").arg(floor, host.nvidia_driver), floor});
    }
    if (isOlder(host.nvidia_driver, first)) {
        result.obstacles.push_back(
            {Kind::DriverBranch, Tr::tr("This build can't reach this GPU before driver %1.").arg(first), first});
    } else if (isOlder(last, leadingSegments(host.nvidia_driver, 1))) {
        result.obstacles.push_back(
            {Kind::DriverBranch, Tr::tr("This build can't reach this GPU with a driver after %1.").arg(last), last});
    }
}

// Before AMD's first release for WSL2, the wheels ran there only with one of their libraries replaced by hand. Until
// its later stream, they need a bridge on the system that no command of ours installs.
void checkRocmUnderWsl(const Build& build, const Target& target, Fit& result) {
    std::vector<RocmSupport> official = target.rocm_history;
    std::erase_if(official,
                  [](const RocmSupport& period) { return period.os != u"wsl" || period.status != u"official"; });
    const auto has_begun = [&](const RocmSupport& period) { return !isOlder(build.runtime_version, period.from); };
    const auto serves = [&](const RocmSupport& period) { return period.stream == u"therock" && has_begun(period); };
    if (std::ranges::none_of(official, serves)) {
        result.objection = Tr::tr("This build does not run under WSL2 as it is shipped.");
    }
    if (!official.empty() && build.runtime_version.contains('.') && std::ranges::none_of(official, has_begun)) {
        result.obstacles.push_back({Kind::Wsl, result.objection});
    }
}

void findObjection(const Build& build, const Gpu& gpu, const HostSystem& host, Fit& result) {
    const Target* target = gpu.target_row;
    // Of a GPU that is newer than the Catalog, it is not known whether the build's libraries serve it. A Jetson's
    // driver is part of its system image, and can't be changed for a build.
    if (target == nullptr ||
        (target->jetson && (host.nvidia_driver.isEmpty() || result.obstacle(Kind::Driver) != nullptr))) {
        result.objection = Tr::tr("This build is not known to run on this GPU.");
        return;
    }
    if (build.runtime == Runtime::Rocm && host.os == Os::Wsl) {
        checkRocmUnderWsl(build, *target, result);
    }
    if (result.path == CodePath::Override && (!target->gfx_override->advisable || !result.objection.isEmpty())) {
        result.objection = Tr::tr("This build runs only with an override that can't be advised here.");
    }
}

// The first release of a major version that has the floor of all later ones.
const CudaRelease* baseOfMajor(const QString& version, const Catalog& catalog) {
    const CudaRelease* base = nullptr;
    for (const CudaRelease& release : catalog.cuda_releases) {
        if (release.version.section('.', 0, 0) == version.section('.', 0, 0) &&
            (base == nullptr || base->linux_floor != release.linux_floor)) {
            base = &release;
        }
    }
    return base;
}

} // namespace

QString systemIdOf(const HostSystem& host) {
    return std::array{"linux", "wsl", "windows"}.at(static_cast<std::size_t>(host.os.value_or(Os::Linux)));
}

bool servesVendor(Runtime runtime, Vendor vendor) {
    static constexpr std::array<std::pair<Runtime, Vendor>, 3> served{
        {{Runtime::Cuda, Vendor::Nvidia}, {Runtime::Rocm, Vendor::Amd}, {Runtime::Xpu, Vendor::Intel}}};
    return std::ranges::count(served, std::pair(runtime, vendor)) > 0;
}

HostSystem hostOf(const Snapshot& snapshot, const Environment* environment) {
    const System& system = snapshot.system;
    return {system.os,
            system.cpu_arch,
            system.glibc,
            system.avx,
            snapshot.nvidia.version,
            environment != nullptr ? environment->python : QString(),
            snapshot.nvidia.cuda_version,
            system.distro_id == u"alpine" || system.distro_like.contains("alpine")};
}

bool Fit::canBeAdvised() const {
    return path < CodePath::Unknown && objection.isEmpty() &&
           std::ranges::all_of(
               obstacles,
               [](const Obstacle& each) {
                   return each.kind == Kind::Driver || each.kind == Kind::DriverBranch || each.kind == Kind::Python;
               });
}

const Obstacle* Fit::obstacle(Obstacle::Kind kind) const {
    const auto found = std::ranges::find(obstacles, kind, &Obstacle::kind);
    return found == obstacles.end() ? nullptr : &*found;
}

bool isForPlatform(const Build& build, const HostSystem& host) {
    const bool os_differs = host.os && !build.os.isEmpty() && (build.os == u"windows") != (host.os == Os::Windows);
    const bool cpu_differs = !host.cpu_arch.isEmpty() && !build.cpu_arch.isEmpty() && build.cpu_arch != host.cpu_arch;
    return !os_differs && !cpu_differs;
}

std::vector<Obstacle> hostObstacles(const Build& build, const HostSystem& host) {
    std::vector<Obstacle> obstacles;
    if (!isForPlatform(build, host)) {
        obstacles.push_back({Kind::Platform, Tr::tr("This build is made for %1 on %2.")
                                                 .arg(build.os == u"windows" ? "Windows" : "Linux", build.cpu_arch)});
    } else if (host.musl && !build.glibc_min.isEmpty()) {
        obstacles.push_back(
            {Kind::Platform, Tr::tr("This build needs a Linux with glibc, and Alpine has musl instead.")});
    } else if (isOlder(host.glibc, build.glibc_min)) {
        obstacles.push_back(
            {Kind::Platform,
             Tr::tr("This build needs glibc %1, and this system has %2.").arg(build.glibc_min, host.glibc)});
    }
    if (build.needs_avx && host.avx == false && host.cpu_arch != u"aarch64") {
        obstacles.push_back({Kind::Avx, Tr::tr("This build needs a CPU with AVX.")});
    }
    const QString python = leadingSegments(host.python, 2);
    const bool too_old = isOlder(python, build.python_min);
    if (too_old || isOlder(build.python_max, python)) {
        obstacles.push_back({Kind::Python,
                             Tr::tr("This build is for Python %1, not %2.").arg(pythonRange(build), python),
                             too_old ? build.python_min : build.python_max});
    }
    return obstacles;
}

Fit fit(const Build& build, const Gpu& gpu, const HostSystem& host, const Catalog& catalog) {
    Fit result;
    if (build.runtime == Runtime::Cpu) {
        result.obstacles.push_back({Kind::CpuOnly, Tr::tr("This build runs on the CPU only.")});
    } else if (!servesVendor(build.runtime, gpu.vendor)) {
        result.obstacles.push_back({Kind::WrongVendor, Tr::tr("This build is made for %1 and can't use an %2 GPU.")
                                                           .arg(titleOf(build.runtime), titleOf(gpu.vendor))});
    } else {
        checkCode(build, gpu, host, catalog, result);
        if (host.os == Os::Wsl && gpu.target_row != nullptr && gpu.target_row->wsl == false) {
            result.obstacles.push_back(
                {Kind::Platform, Tr::tr("This build can't use this GPU under WSL2, where %1 does not support it.")
                                     .arg(titleOf(gpu.vendor))});
        }
        if (build.runtime == Runtime::Cuda) {
            checkDriver(build, gpu, host, catalog, result);
        }
        for (const KnownFault* fault : knownFaults(build, gpu.target, host, catalog)) {
            if (fault->severity == u"error") {
                result.obstacles.push_back(
                    {Kind::KnownFault, Tr::tr("This build is known to fail on %1.").arg(gpu.target)});
            }
        }
    }
    std::ranges::move(hostObstacles(build, host), std::back_inserter(result.obstacles));
    if (result.path < CodePath::Unknown) {
        findObjection(build, gpu, host, result);
    }
    return result;
}

QString driverFloor(const Build& build, CodePath path, std::optional<Os> os, const Catalog& catalog) {
    const CudaRelease* cuda = catalog.cuda(build.runtime_version);
    if (cuda == nullptr && build.runtime == Runtime::Cuda) {
        // A CUDA newer than the Catalog, or known only by its major, has the floor of that major.
        cuda = baseOfMajor(build.runtime_version, catalog);
    }
    if (cuda == nullptr || build.runtime != Runtime::Cuda) {
        return {};
    }
    const bool windows_driver = os == Os::Windows || os == Os::Wsl;
    if (path != CodePath::Ptx) {
        return windows_driver ? cuda->windows_floor : cuda->linux_floor;
    }
    if (!windows_driver) {
        return cuda->linux_driver;
    }
    return cuda->windows_driver.isEmpty() ? leadingSegments(cuda->linux_driver, 1) : cuda->windows_driver;
}

bool codeRunsOn(const QString& compiled, const QString& target, const Catalog& catalog) {
    if (compiled.startsWith("sm_")) {
        if (!familyCodeRuns(compiled, target)) {
            return false;
        }
        const Target* row = catalog.target(target);
        return row == nullptr || !row->jetson || capabilityOf(compiled) == capabilityOf(target);
    }
    if (!compiled.contains(':') && !compiled.endsWith(u"-generic")) {
        return QStringView(target).left(target.indexOf(':')) == compiled;
    }
    // A feature that the code states, such as xnack, must match where the GPU's is known.
    const QStringList code = compiled.split(':');
    const QStringList gpu = target.split(':');
    for (const QString& feature : code.mid(1)) {
        if (!feature.isEmpty() && gpu.contains(feature.chopped(1) + (feature.endsWith('+') ? '-' : '+'))) {
            return false;
        }
    }
    const Target* row = code.first().endsWith("-generic") ? catalog.target(gpu.first()) : nullptr;
    return code.first() == (row != nullptr ? row->generic_target : gpu.first());
}

std::vector<const KnownFault*> knownFaults(const Build& build, const QString& target, const HostSystem& host,
                                           const Catalog& catalog) {
    std::vector<const KnownFault*> faults;
    for (const KnownFault& fault : catalog.known_faults) {
        if (fault.framework == build.framework && fault.runtime == build.runtime &&
            (fault.targets.isEmpty() || fault.targets.contains(target)) &&
            (fault.systems.isEmpty() || fault.systems.contains(systemIdOf(host))) &&
            satisfies(build.version, fault.versions) == true &&
            (fault.runtime_versions.isEmpty() || satisfies(build.runtime_version, fault.runtime_versions) == true)) {
            faults.push_back(&fault);
        }
    }
    return faults;
}

std::vector<const PackageClash*> packageClashes(const Build& build, const HostSystem& host, const Catalog& catalog) {
    std::vector<const PackageClash*> clashes;
    for (const PackageClash& clash : catalog.package_clashes) {
        const bool suits_cuda =
            clash.cuda_versions.isEmpty() || (build.runtime == Runtime::Cuda && build.runtime_version.contains('.') &&
                                              satisfies(build.runtime_version, clash.cuda_versions) == true);
        if (clash.framework == build.framework && satisfies(build.version, clash.versions) == true && suits_cuda &&
            (clash.os.isEmpty() || (clash.os == u"windows") == (host.os == Os::Windows))) {
            clashes.push_back(&clash);
        }
    }
    return clashes;
}

const WindowsNeed* windowsNeed(const Build& build, QStringView kind, const Catalog& catalog) {
    const auto need = std::ranges::find_if(catalog.windows_needs, [&](const WindowsNeed& row) {
        const bool suits_rocm =
            row.rocm_versions.isEmpty() ||
            (build.runtime == Runtime::Rocm && satisfies(build.runtime_version, row.rocm_versions) == true);
        return row.kind == kind && row.framework == build.framework && satisfies(build.version, row.versions) == true &&
               suits_rocm;
    });
    return need == catalog.windows_needs.end() ? nullptr : &*need;
}

QString requiredSetting(const Build& build, const HostSystem& host) {
    // ROCm can load AMD's bridge for WSL2 from 7.1 on, and does so by itself from 7.13 on.
    const bool loads_on_request = build.runtime == Runtime::Rocm && host.os == Os::Wsl &&
                                  satisfies(build.runtime_version, u">=7.1,<7.13") == true;
    return loads_on_request ? "HSA_ENABLE_DXG_DETECTION=1" : QString();
}

const OtherWay* otherWay(Framework framework, const Gpu& gpu, const HostSystem& host, const Catalog& catalog) {
    const auto way = std::ranges::find_if(catalog.other_ways, [&](const OtherWay& row) {
        // Their wheels are for x86-64 only.
        const bool installs = row.requirements.isEmpty() || (host.cpu_arch != u"aarch64" && !host.musl);
        return row.framework == framework && row.vendor == gpu.vendor && row.os == systemIdOf(host) && installs &&
               (row.targets.isEmpty() || row.targets.contains(gpu.target));
    });
    return way == catalog.other_ways.end() ? nullptr : &*way;
}

std::optional<int> capabilityOf(QStringView target) {
    if (!target.startsWith(u"sm_") && !target.startsWith(u"compute_")) {
        return std::nullopt;
    }
    const QStringView digits = target.sliced(target.indexOf(u'_') + 1);
    bool numeric = false;
    const int capability =
        (digits.endsWith(u'a') || digits.endsWith(u'f') ? digits.chopped(1) : digits).toInt(&numeric);
    return numeric ? std::optional(capability) : std::nullopt;
}

QString pythonRange(const Build& build) {
    return build.python_min == build.python_max ? build.python_min
                                                : Tr::tr("%1 to %2").arg(build.python_min, build.python_max);
}

QString settledPython(const Build& build) {
    const QString before = "3." + QString::number(build.python_max.section('.', 1, 1).toInt() - 1);
    return isOlder(before, build.python_min) ? build.python_max : before;
}

QString titleOf(const Build& build) {
    return !build.title.isEmpty()
               ? build.title
               : titleOf(build.framework) + ' ' + build.version + (build.variant.isEmpty() ? "" : '+' + build.variant);
}

} // namespace gpuready
