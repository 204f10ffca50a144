#include "app/rules/assess.h"

#include "app/fit/abilities.h"
#include "app/fit/applications.h"
#include "app/fit/fit.h"
#include "app/fit/frameworks.h"
#include "app/fit/identify.h"
#include "app/fit/installed_build.h"
#include "app/model/in_words.h"
#include "app/model/plain_versions.h"
#include "app/planner/driver_steps.h"
#include "app/planner/plan.h"
#include "app/rules/engines/engine_rules.h"
#include "app/rules/rules.h"
#include "app/rules/stack.h"
#include "app/rules/whole_plan.h"
#include "db/catalog.h"
#include "db/names.h"
#include "probes/platform/tr.h"

#include <algorithm>

namespace gpuready {
namespace {

const Build* buildThatRuns(const Assessment& assessment, const Gpu& gpu, const Catalog& catalog) {
    const auto found = std::ranges::find_if(assessment.installed, [&](const Build& build) {
        return fit(build, gpu, hostOf(assessment.snapshot, &assessment.snapshot.environments.front()), catalog).runs();
    });
    return found == assessment.installed.end() ? nullptr : &*found;
}

// Even a faulty build decides the abilities. Without code for the GPU, those of the hardware are shown.
const Build* buildWithCode(const Assessment& assessment, const Gpu& gpu, const Catalog& catalog) {
    const auto found = std::ranges::find_if(
        assessment.installed, [&](const Build& build) { return fit(build, gpu, {}, catalog).path != CodePath::None; });
    return found == assessment.installed.end() ? nullptr : &*found;
}

// What a verdict that no test backs could not take into account. Empty when that is nothing.
QString uncheckedSentence(const Assessment& assessment, const Catalog& catalog) {
    const Snapshot& snapshot = assessment.snapshot;
    const bool has_files = std::ranges::all_of(assessment.installed, [&](const Build& build) {
        return installedPackage(snapshot.environments.front(), build.framework, catalog)->damaged_files.has_value();
    });
    QStringList gaps{has_files ? QString() : Tr::tr("its files"),
                     snapshot.devices || snapshot.system.os == Os::Windows ? QString()
                                                                           : Tr::tr("the GPU's device files"),
                     snapshot.variables ? QString() : Tr::tr("the environment variables")};
    if (!snapshot.nvidia.version.isEmpty() && !snapshot.nvidia.library_path && snapshot.system.os != Os::Windows) {
        gaps.append(Tr::tr("the driver's library"));
    }
    const auto lacks_adrenalin_version = [&](int index) {
        const Gpu& gpu = assessment.gpus[index];
        return snapshot.system.os == Os::Windows && gpu.vendor == Vendor::Amd && gpu.seen.driver_version.isEmpty();
    };
    if (std::ranges::any_of(workingGpus(assessment.gpus), lacks_adrenalin_version)) {
        gaps.append(Tr::tr("whether AMD's driver is new enough"));
    }
    gaps.removeAll(QString());
    return gaps.isEmpty() ? QString() : ' ' + Tr::tr("GPU Ready could not check %1.").arg(inWords(gaps));
}

// The tests were tried on the GPU, and not one of them could run.
bool triedInVain(const Measurements& measurements) {
    return !measurements.tests.empty() && !measurements.cancelled &&
           std::ranges::all_of(measurements.tests,
                               [](const TestResult& test) { return test.status == TestStatus::Skipped; });
}

QString newMachineSentence(const Assessment& assessment) {
    const std::vector<int> working = workingGpus(assessment.gpus);
    const auto is_sound = [&](int index) {
        const Gpu& gpu = assessment.gpus[index];
        return gpu.isInCatalog() && hasComputeDriver(assessment.snapshot, gpu) == true;
    };
    const auto warns = [](const Finding& finding) {
        return finding.severity == Severity::Warning && finding.id != finding_id::framework_missing;
    };
    if (working.empty() || !std::ranges::all_of(working, is_sound) || std::ranges::any_of(assessment.findings, warns)) {
        return Tr::tr("Nothing is installed yet to run on the GPU.");
    }
    return Tr::tr("Your %1 and its driver look fine. Nothing is installed yet to run on it.")
        .arg(assessment.gpus[working.front()].name);
}

Conclusion machineConclusion(const Assessment& assessment, const Catalog& catalog) {
    if (const auto broken = brokenConclusion(assessment.findings)) {
        return *broken;
    }
    if (const QString ready = readySentence(assessment, catalog); !ready.isEmpty()) {
        const bool limited = std::ranges::count(assessment.findings, Severity::Warning, &Finding::severity) > 0;
        if (triedInVain(assessment.measurements)) {
            return {Verdict::Unknown,
                    ready + ' ' + Tr::tr("But no test could run, so it is not known whether it works.")};
        }
        const bool is_proven = assessment.measurements.frameworkOnGpu() != nullptr;
        return {limited ? Verdict::Limited : Verdict::Ready,
                is_proven ? ready : ready + uncheckedSentence(assessment, catalog)};
    }
    if (assessment.installed.empty() && !assessment.gpus.empty()) {
        return {.headline = newMachineSentence(assessment), .awaits_install = true};
    }
    return {Verdict::Unknown, Tr::tr("Nothing was found to be broken, but too little is known to say that it works.")};
}

// The rules for a goal need its plan, and can only lower the verdict. Only its own job proves it.
void judgeGoal(Assessment& assessment, const RuleInput& facts) {
    Plan& plan = assessment.plan;
    if (!plan.request.project && facts.catalog.application(plan.goal) == nullptr) {
        return;
    }
    Plan unconditional = plan;
    unconditional.summary = plan.optional ? Tr::tr("Install %1.").arg(titleOf(*plan.build)) : plan.summary;
    for (Finding& finding : goalFindings(facts, unconditional, assessment.findings)) {
        plan.optional = plan.optional && finding.severity == Severity::Info;
        assessment.findings.push_back(std::move(finding));
    }
    plan.summary = plan.optional ? plan.summary : unconditional.summary;
    orderFindings(assessment.findings, facts.catalog);

    Conclusion conclusion = machineConclusion(assessment, facts.catalog);
    const auto job = std::ranges::find_if(assessment.measurements.tests, [&](const TestResult& test) {
        return test.backend == plan.goal && test.id == u"job" && test.status == TestStatus::Passed && !test.onCpu();
    });
    const bool is_limited = std::ranges::count(assessment.findings, Severity::Warning, &Finding::severity) > 0;
    if (conclusion.verdict != Verdict::Broken && job != assessment.measurements.tests.end()) {
        conclusion = {is_limited ? Verdict::Limited : Verdict::Ready,
                      Tr::tr("%1 runs on your %2.").arg(plan.title, job->device)};
    } else if (conclusion.verdict != Verdict::Broken && !plan.request.project &&
               std::ranges::count(assessment.applications, plan.goal, &InstalledApplication::goal) == 0) {
        conclusion = {.headline = Tr::tr("%1 is not installed yet.").arg(plan.title), .awaits_install = true};
    } else if (conclusion.verdict != Verdict::Broken && !plan.request.project &&
               (hasOwnBuilds(plan.goal, facts.catalog) || !plan.runs_on_gpu)) {
        conclusion = {Verdict::Unknown, Tr::tr("Only a test can show whether %1 runs on your GPU.").arg(plan.title)};
    }
    conclude(assessment, conclusion, facts.catalog);
}

// Someone whose build works must not be told to replace it.
void markOptional(Plan& plan, const Assessment& assessment, const Catalog& catalog) {
    const auto build = std::ranges::find(assessment.installed, plan.framework, &Build::framework);
    const bool in_doubt = std::ranges::any_of(assessment.findings, [&](const Finding& finding) {
        const Layer layer = catalog.layerOf(finding.id);
        return finding.severity != Severity::Info && (layer == Layer::Framework || layer == Layer::Abilities);
    });
    const bool works = assessment.verdict == Verdict::Ready || assessment.verdict == Verdict::Limited;
    if (!works || in_doubt || !plan.runs_on_gpu || plan.already_installed || plan.lacks_requirements ||
        build == assessment.installed.end()) {
        return;
    }
    const HostSystem host = hostOf(assessment.snapshot, &assessment.snapshot.environments.front());
    plan.optional = std::ranges::any_of(workingGpus(assessment.gpus), [&](int index) {
        return fit(*build, assessment.gpus[index], host, catalog).runs();
    });
    if (plan.optional) {
        plan.summary = Tr::tr("Your %1 fits this computer, so you need not install anything. The steps are optional, "
                              "and would replace it with %2.")
                           .arg(titleOf(*build), titleOf(*plan.build));
    }
}

} // namespace

Assessment assess(Snapshot snapshot, const Catalog& catalog, Measurements measurements, const PlanRequest& request) {
    Assessment assessment = beginAssessment(std::move(snapshot), catalog, std::move(measurements));
    const RuleInput facts{assessment.snapshot, assessment.gpus, catalog, assessment.measurements, &request};
    if (const EngineRow* engine = request.project ? nullptr : catalog.engine(request.goal)) {
        assessment.findings = systemFindings(facts);
        std::ranges::move(measurementFindings(facts, assessment.findings), std::back_inserter(assessment.findings));
        assessForEngine(assessment, facts, *engine);
        assessment.plan = makePlan(assessment.snapshot, assessment.gpus, catalog, request);
        return assessment;
    }
    assessment.findings = findingsOf(facts);
    orderFindings(assessment.findings, catalog);
    conclude(assessment, machineConclusion(assessment, catalog), catalog);
    assessment.plan = planOf(assessment, request, catalog);
    if (request.environment == 0) {
        judgeGoal(assessment, facts);
    }
    if (request.goal.isEmpty() && !request.project) {
        addEngines(assessment, facts);
    }
    return assessment;
}

Assessment beginAssessment(Snapshot snapshot, const Catalog& catalog, Measurements measurements) {
    Assessment assessment{
        .snapshot = std::move(snapshot), .measurements = std::move(measurements), .catalog_date = catalog.date};
    assessment.gpus = identify(assessment.snapshot, catalog);
    assessment.installed = installedBuilds(assessment.snapshot, catalog);
    for (const Gpu& gpu : assessment.gpus) {
        assessment.abilities.push_back(abilitiesOf(gpu, buildWithCode(assessment, gpu, catalog), catalog));
    }
    assessment.cuda_versions = cudaVersionsOf(assessment, catalog);
    assessment.applications = installedApplications(assessment.snapshot, assessment.measurements, catalog);
    return assessment;
}

std::vector<Finding> findingsOf(const RuleInput& facts) {
    std::vector<Finding> findings = systemFindings(facts);
    std::ranges::move(environmentFindings(facts, 0, findings), std::back_inserter(findings));
    std::ranges::move(measurementFindings(facts, findings), std::back_inserter(findings));
    return findings;
}

std::optional<Conclusion> brokenConclusion(const std::vector<Finding>& findings) {
    const auto error = std::ranges::find(findings, Severity::Error, &Finding::severity);
    if (error == findings.end()) {
        return std::nullopt;
    }
    return Conclusion{Verdict::Broken, error->summary, error == findings.begin()};
}

QString readySentence(const Assessment& assessment, const Catalog& catalog) {
    const bool limited = std::ranges::count(assessment.findings, Severity::Warning, &Finding::severity) > 0;
    if (const TestResult* test = assessment.measurements.frameworkOnGpu()) {
        return (limited ? Tr::tr("%1 runs on your %2, but something needs your attention.")
                        : Tr::tr("%1 runs on your %2."))
            .arg(titleOf(*fromId<Framework>(test->backend)), test->device);
    }
    for (const int index : workingGpus(assessment.gpus)) {
        const Gpu& gpu = assessment.gpus[index];
        const Build* build = buildThatRuns(assessment, gpu, catalog);
        const bool driver_known = gpu.vendor != Vendor::Nvidia || !assessment.snapshot.nvidia.version.isEmpty();
        if (build != nullptr && driver_known && hasComputeDriver(assessment.snapshot, gpu) == true) {
            return (limited ? Tr::tr("%1 fits your %2 and its driver, but something needs your attention.")
                            : Tr::tr("%1 fits your %2 and its driver."))
                .arg(titleOf(*build), gpu.name);
        }
    }
    return {};
}

void conclude(Assessment& assessment, const Conclusion& conclusion, const Catalog& catalog) {
    assessment.verdict = conclusion.verdict;
    assessment.headline = withoutVariants(conclusion.headline);
    assessment.headline_is_first_finding = conclusion.is_first_finding;
    assessment.awaits_install = conclusion.awaits_install;
    assessment.stack = stackOf(assessment, catalog);
}

Plan planOf(const Assessment& assessment, const PlanRequest& request, const Catalog& catalog) {
    Plan plan = wholePlan({assessment.snapshot, assessment.gpus, catalog, assessment.measurements}, assessment.findings,
                          request);
    markOptional(plan, assessment, catalog);
    return plan;
}

} // namespace gpuready
