#include "app/fit/fit.h"
#include "app/fit/frameworks.h"
#include "app/planner/engine_plan.h"
#include "app/planner/lookup.h"
#include "app/rules/system/system_rules.h"
#include "db/catalog.h"
#include "probes/platform/tr.h"

namespace gpuready {
namespace {

Step processorInstead() {
    return {.why = Tr::tr("PyTorch and the other frameworks also run on the CPU alone, more slowly."),
            .alternative = true};
}

Finding unknownGpu(const RuleInput& facts, const Gpu& gpu) {
    return makeFinding(
        finding_id::newer_than_database, Severity::Info,
        Tr::tr("The database does not know the %1, so it can't say what runs on it.").arg(gpu.name),
        {gpu.seen.device_id ? Tr::tr("Its PCI id is %1.").arg(gpu.pciId()) : QString(),
         gpu.target.isEmpty() ? QString() : Tr::tr("Its driver calls it %1.").arg(gpu.target),
         Tr::tr("The database dates from %1. The GPU is newer than that, or too old or too rare to be listed.")
             .arg(facts.catalog.date.toString(Qt::ISODate))},
        {{{Tr::tr("If the GPU is new, get a newer GPU Ready, or a newer database for `gpuready db import`.")},
          {Tr::tr("See whether it computes correctly."), OwnCommand{OwnCommand::Kind::Test}}}});
}

QStringList resetEvidence(const RuleInput& facts, const Gpu& gpu) {
    // Other Xids, such as 13, 31 and 43, are a program's own faults and leave the GPU working.
    const std::map<Vendor, QString> patterns{
        {Vendor::Nvidia, R"(Xid \(.*\): (8|48|61|62|74|79|95|109|119|120|140|154),|fallen off)"},
        {Vendor::Amd, R"(amdgpu.*(GPU reset begin|ring \S+ timeout))"},
        {Vendor::Intel, "GPU HANG|Engine reset"}};
    // nvlddmkm logs a program's own faults too.
    const std::map<Vendor, QString> events{{Vendor::Nvidia, "Display 4101: nvlddmkm|nvlddmkm 153: .*TDR occurred"},
                                           {Vendor::Amd, "Display 4101: amd"},
                                           {Vendor::Intel, "Display 4101: ig"}};
    return logEvidence(facts, gpu, (facts.snapshot.system.os == Os::Windows ? events : patterns).at(gpu.vendor));
}

} // namespace

std::vector<Finding> noGpuFindings(const RuleInput& facts) {
    if (!facts.snapshot.gpus || !facts.snapshot.gpus->empty()) {
        return {};
    }
    return {makeFinding(
        finding_id::no_gpu, Severity::Error, Tr::tr("This machine has no NVIDIA, AMD or Intel GPU."),
        {Tr::tr("No such device is on its PCI bus."),
         inContainer(facts.snapshot) ? Tr::tr("This is a container, which can have only the GPUs of its host.") : ""},
        {{{.why = Tr::tr("If it should have one: a virtual machine must be given it, a laptop may have it switched off "
                         "in the BIOS, and a card may be loose or lack a power cable."),
           .alternative = true},
          processorInstead()}})};
}

std::optional<Finding> supportFinding(const RuleInput& facts, const Gpu& gpu) {
    const OtherWay* way = otherWay(Framework::OnnxRuntime, gpu, hostOf(facts.snapshot, nullptr), facts.catalog);
    if (way != nullptr && !facts.snapshot.environments.empty() &&
        facts.snapshot.environments.front().package(requirementName(way->requirements.value(0))) != nullptr) {
        return std::nullopt;
    }
    GpuProfile profile;
    if (gpu.isInCatalog()) {
        profile = profileOf(gpu, facts.catalog);
    } else if (gpu.seen.driver == "radeon") {
        profile = {.status = "never",
                   .summary = Tr::tr("Its driver is radeon, which serves only GPUs from before ROCm.")};
    } else {
        return isNameless(gpu) ? std::nullopt : std::optional(unknownGpu(facts, gpu));
    }
    if (profile.status != u"dropped" && profile.status != u"never") {
        return std::nullopt;
    }
    QStringList evidence{profile.summary};
    for (const SupportPeriod& period : profile.history) {
        evidence.append(period.track + ": " + period.text);
    }
    Advice advice{.sources = profile.sources};
    for (const QString& sentence : facts.catalog.alternativesFor(gpu.vendor)) {
        advice.steps.push_back({.why = sentence, .alternative = true});
    }
    if (const auto engine = planForAnyEngine(facts.snapshot, {gpu}, facts.catalog)) {
        advice.steps.push_back({.why = Tr::tr("Get the commands that set up %1 for this GPU.").arg(engine->title),
                                .action = OwnCommand{OwnCommand::Kind::Plan, engine->goal},
                                .alternative = true});
    }
    advice.steps.push_back(processorInstead());
    const QString summary = Tr::tr("Today's PyTorch, JAX and TensorFlow can't use the %1.").arg(gpu.name);
    return makeFinding(finding_id::gpu_unsupported, Severity::Error,
                       (summary + ' ' + vulkanSentence(facts, gpu)).trimmed(), evidence, advice);
}

std::optional<Finding> atomicsFinding(const RuleInput& facts, const Gpu& gpu) {
    if (gpu.vendor != Vendor::Amd || gpu.integrated == true) {
        return std::nullopt;
    }
    const Advice advice{{{Tr::tr("Move the card to a slot that is wired to the CPU, usually the one nearest to it, "
                                 "without a riser. In a virtual machine, the hypervisor must pass PCIe atomics on.")}},
                        {facts.catalog.link(finding_id::pcie_atomics)}};
    if (const QStringList log = logEvidence(facts, gpu, "PCI rejects atomics"); !log.isEmpty() && !gpu.seen.kfd_node) {
        return makeFinding(finding_id::pcie_atomics, Severity::Error,
                           Tr::tr("The driver refuses to compute on the %1, because the slot that it sits in lacks a "
                                  "feature (PCIe atomics).")
                               .arg(gpu.name),
                           log, advice);
    }
    if (gpu.seen.pcie_atomics == false) {
        return makeFinding(finding_id::pcie_atomics, Severity::Warning,
                           Tr::tr("The slot that the %1 sits in lacks a feature (PCIe atomics), without which some "
                                  "builds fail or compute wrongly.")
                               .arg(gpu.name),
                           {Tr::tr("The driver marks its link to the CPU as having no atomic operations.")}, advice);
    }
    return std::nullopt;
}

std::optional<Finding> resetFinding(const RuleInput& facts, const Gpu& gpu) {
    const NvidiaDriver& driver = facts.snapshot.nvidia;
    QStringList evidence = resetEvidence(facts, gpu);
    const bool nvml_lost = gpu.vendor == Vendor::Nvidia && gpu.seen.listed_by_driver != true &&
                           (driver.nvml_error == nvml::gpu_lost || driver.nvml_error == nvml::reset_required);
    const Step shorter{Tr::tr("Give a GPU that drives the screen shorter jobs, such as smaller batches, or connect the "
                              "screen to another GPU.")};
    const Step hardware{
        Tr::tr("If it happens again, check the card's power cables and cooling, and undo any overclock.")};
    if (nvml_lost || (evidence.join(' ').contains(u"fallen off") && gpu.seen.listed_by_driver != true)) {
        return makeFinding(finding_id::gpu_reset, Severity::Error,
                           Tr::tr("The %1 has stopped answering its driver.").arg(gpu.name),
                           evidence << nvmlEvidence(driver), {{restartStep(), hardware}});
    }
    if (!evidence.isEmpty()) {
        return makeFinding(finding_id::gpu_reset, Severity::Warning,
                           Tr::tr("The %1 has hung or been reset since the computer started.").arg(gpu.name), evidence,
                           {gpu.seen.drives_display == false ? std::vector{hardware} : std::vector{shorter, hardware}});
    }
    if (gpu.vendor == Vendor::Amd && gpu.integrated == true && gpu.seen.drives_display == true) {
        return makeFinding(
            finding_id::gpu_reset, Severity::Info,
            Tr::tr("The %1 also drives the screen, so a long job can freeze the desktop until the driver resets it.")
                .arg(gpu.name),
            {Tr::tr("It is part of the CPU, and a screen is connected to it."),
             Tr::tr("The driver resets a GPU when a job keeps it from drawing for some seconds.")},
            {{shorter}});
    }
    return std::nullopt;
}

std::vector<Finding> failureFindings(const RuleInput& facts) {
    std::vector<Finding> findings;
    for (const ProbeFailure& failure : facts.snapshot.failures) {
        const bool driver = QStringList{"nvml", "wsl-adapters", "dxgi", "hip"}.contains(failure.probe);
        findings.push_back(makeFinding(
            // Without the shell's variables the desktop's are judged, and they mostly agree.
            finding_id::probe_failed, failure.probe == u"variables" ? Severity::Info : Severity::Warning,
            Tr::tr("One part of the check (%1) failed, so what it would have shown is not known.").arg(failure.probe),
            {failure.message},
            {{{driver ? Tr::tr("Check again. If the driver still does not answer, restart the computer.")
                      : Tr::tr("Fix what the evidence names, and check again.")}}}));
    }
    return findings;
}

} // namespace gpuready
