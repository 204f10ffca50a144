#include "app/planner/plan.h"

#include "app/fit/applications.h"
#include "app/fit/frameworks.h"
#include "app/fit/installed_build.h"
#include "app/model/in_words.h"
#include "app/planner/engine_plan.h"
#include "app/planner/project_needs.h"
#include "app/planner/reasons.h"
#include "app/planner/rendering.h"
#include "app/planner/steps.h"
#include "app/planner/windows_steps.h"
#include "db/catalog.h"
#include "db/names.h"
#include "probes/platform/tr.h"
#include "probes/version.h"

#include <QDir>
#include <QFileInfo>
#include <algorithm>
#include <map>

namespace gpuready {
namespace {

const Goal& goalFor(const PlanRequest& request, const Environment* environment, const Catalog& catalog) {
    if (const Goal* goal =
            catalog.goal(request.project ? idOf(frameworkOf(*request.project, catalog)) : request.goal)) {
        return *goal;
    }
    const auto installed = std::ranges::find_if(enum_names<Framework>, [&](const auto& framework) {
        return environment != nullptr && installedPackage(*environment, framework.value, catalog) != nullptr;
    });
    const Framework framework = installed == enum_names<Framework>.end() ? Framework::PyTorch : installed->value;
    for (const Goal& goal : catalog.goals) {
        const Application* application = catalog.application(goal.id);
        if (application != nullptr && application->implied && goal.framework == framework && environment != nullptr &&
            hasApplication(*environment, *application)) {
            return goal;
        }
    }
    return *catalog.goal(idOf(framework));
}

// Someone whose framework came from conda stays with conda.
bool prefersConda(const PlanContext& context, const PlanRequest& request) {
    const Package* package = context.environment != nullptr
                                 ? installedPackage(*context.environment, context.framework, context.catalog)
                                 : nullptr;
    return !request.new_environment && (request.installer ? request.installer == Installer::Conda
                                                          : package != nullptr && package->installer == u"conda" &&
                                                                context.environment->kind == u"conda");
}

PlanContext contextFor(const Goal& goal, PlanContext context, const PlanRequest& request) {
    context.goal = goal.id;
    context.application = context.catalog.application(goal.id);
    context.requirements = goal.requirements + request.requirements;
    context.asked = pinsIn(context.requirements, goal.framework, context.catalog);
    if (request.project) {
        addProjectNeeds(context, *request.project);
    }
    if (hasOwnBuilds(goal.id, context.catalog)) {
        context.channel = goal.id;
        context.pins.clear();
    } else if (prefersConda(context, request) && !request.project) {
        // conda chooses the version, so it serves no request that limits that.
        PlanContext with_conda = context;
        with_conda.channel = "conda";
        const std::vector<Candidate> ranked = rankCandidates(with_conda);
        const auto has_upper_limit = [](const Pin& pin) {
            return pin.specifier.contains(u"==") || pin.specifier.contains('<');
        };
        if (!ranked.empty() && ranked.front().path == CodePath::Native &&
            std::ranges::none_of(context.asked, has_upper_limit)) {
            return with_conda;
        }
    }
    return context;
}

// Whoever only adds packages keeps a build that serves as well as the best.
void preferInstalled(std::vector<Candidate>& ranked, const PlanContext& context, const PlanRequest& request) {
    const auto installed = std::ranges::find_if(ranked, [&](const Candidate& each) {
        return isInstalledBuild(*each.build, context) && each.changes() == 0 &&
               each.unmet_requests.size() <= ranked.front().unmet_requests.size() &&
               each.lacks_libraries_for.isEmpty() && each.left_out == ranked.front().left_out &&
               each.path <= ranked.front().path;
    });
    if (request.keep_if_current && !context.requirements.isEmpty() && installed != ranked.end()) {
        std::rotate(ranked.begin(), installed, installed + 1);
    }
}

QString namesInWords(const std::vector<const Gpu*>& gpus) {
    QStringList names;
    for (const Gpu* gpu : gpus) {
        names.append(gpu->name);
    }
    names.removeDuplicates();
    return inWords(names);
}

// The best candidate for the same machine, changed by `alter`.
std::optional<Candidate> bestIf(PlanContext context, const auto& alter) {
    context.pins.clear();
    context.requirements.clear();
    context.asked.clear();
    context.python_limit.clear();
    alter(context);
    const std::vector<Candidate> ranked = rankCandidates(context);
    return ranked.empty() ? std::nullopt : std::optional(ranked.front());
}

// The same framework on another system; null where it is just as old there.
const Build* betterOn(Os os, const PlanContext& context, const Build* chosen) {
    const auto best = bestIf(context, [&](PlanContext& other) { other.host.os = os; });
    const bool gains =
        best && (chosen == nullptr || (!chosen->brings_runtime && isOlder(chosen->version, best->build->version)));
    return gains && os != context.host.os ? best->build : nullptr;
}

const OtherWay* findOtherWay(const PlanContext& context) {
    return context.gpus.empty() || context.application != nullptr
               ? nullptr
               : otherWay(context.framework, *context.gpus.front(), context.host, context.catalog);
}

QStringList otherSystems(const PlanContext& context, const Build* chosen) {
    if (context.host.os.value_or(Os::Linux) == Os::Linux) {
        return {};
    }
    if (const Build* build = betterOn(Os::Windows, context, chosen)) {
        return {Tr::tr("On Windows itself, without WSL2, %1 runs on this GPU.").arg(titleOf(*build))};
    }
    if (const Build* build = betterOn(Os::Wsl, context, chosen)) {
        return {findOtherWay(context) != nullptr && chosen == nullptr ? underWsl(*build)
                                                                      : wslStep(*build, context).why};
    }
    if (const Build* build = betterOn(Os::Linux, context, chosen)) {
        return {Tr::tr("On Linux, %1 runs on this GPU.").arg(titleOf(*build))};
    }
    return {};
}

// Guides send many people to WSL2 who gain nothing by it.
void weighWsl(Plan& plan, const PlanContext& context) {
    if (context.host.os != Os::Windows) {
        return;
    }
    if (const Build* build = betterOn(Os::Wsl, context, plan.build)) {
        plan.wsl_way = wslStep(*build, context);
    } else {
        plan.notes.append(plan.runs_on_gpu
                              ? Tr::tr("You don't need WSL2 for this: it runs on Windows itself.")
                              : Tr::tr("WSL2 would not help: no build is known to run on this GPU there either."));
    }
}

QStringList alternativesFor(const PlanContext& context) {
    QStringList alternatives = otherSystems(context, nullptr);
    for (const auto& framework : enum_names<Framework>) {
        if (context.application != nullptr && framework.value != Framework::PyTorch) {
            continue;
        }
        if (const auto best = bestIf(context, [&](PlanContext& other) {
                other.framework = framework.value;
                other.application = nullptr;
                other.channel.clear();
            })) {
            alternatives.append(Tr::tr("%1 runs on this machine's GPU.").arg(titleOf(*best->build)));
        }
    }
    const Gpu& gpu = *context.gpus.front();
    if (gpu.target_row != nullptr && gpu.target_row->jetson) {
        alternatives.append(Tr::tr("NVIDIA publishes its own builds for each JetPack release: %1")
                                .arg(context.catalog.link(u"jetpack")));
    }
    return alternatives + context.catalog.alternativesFor(gpu.vendor);
}

QString whyNothingRuns(const PlanContext& context) {
    const QString framework = context.catalog.goal(context.goal)->title;
    if (context.gpus.empty()) {
        return context.snapshot.gpus ? Tr::tr("There is no GPU for %1 to run on.").arg(framework)
                                     : Tr::tr("Which GPU this machine has is not known.");
    }
    const Gpu& gpu = *context.gpus.front();
    if (!gpu.isInCatalog()) {
        return Tr::tr("Which version of %1 runs on the %2 is not known: the database does not have this GPU.")
            .arg(framework, gpu.name);
    }
    if (context.application != nullptr) {
        return Tr::tr("%1 is not known to run on the %2 here.")
                   .arg(context.catalog.goal(context.goal)->title, namesInWords(context.gpus)) +
               ' ' + context.application->needs;
    }
    if (bestIf(context, [](PlanContext& other) { other.host.avx.reset(); })) {
        return Tr::tr("%1 can't start on this computer's CPU, which lacks a feature that it needs (AVX).")
            .arg(framework);
    }
    if (bestIf(context, [](PlanContext& other) { other.host.glibc.clear(); })) {
        return Tr::tr("The versions of %1 for the %2 need a newer Linux than this one (with glibc %3).")
            .arg(framework, gpu.name, context.host.glibc);
    }
    const std::array sentences{Tr::tr("No version of %1 is known to run on the %2."),
                               Tr::tr("No version of %1 is known to run on the %2 under WSL2."),
                               Tr::tr("No version of %1 is known to run on the %2 on Windows.")};
    return sentences.at(static_cast<std::size_t>(context.host.os.value_or(Os::Linux)))
        .arg(framework, namesInWords(context.gpus));
}

void adopt(Plan& plan, const Candidate& candidate, const PlanContext& context, const PlanRequest& request) {
    plan.build = candidate.build;
    plan.confidence = confidenceOf(candidate);
    plan.notes += notesOf(candidate, context);
    plan.sources = candidate.build->provenance.sources;
    addSteps(plan, candidate, context, request);
    // Several findings may show the same plan.
    for (int index = 0; Step& step : plan.steps) {
        if (!step.hasAction() && !step.reboot && step.id.isEmpty()) {
            step.id = plan.goal + '/' + QString::number(++index);
        }
    }
}

// The Catalog does not know which GPUs such a build serves, so the plan does not claim that it runs.
void takeOtherWay(Plan& plan, const OtherWay& way, const PlanContext& context, const PlanRequest& request) {
    const auto installed = context.environment != nullptr
                               ? installedBuild(*context.environment, plan.framework, context.snapshot, context.catalog)
                               : std::nullopt;
    plan.already_installed = request.keep_if_current && installed &&
                             (way.requirements.isEmpty()
                                  ? installed->runtime != Runtime::Cpu
                                  : context.environment->package(requirementName(way.requirements.front())) != nullptr);
    plan.summary =
        Tr::tr("%1 can use the %2 through %3.").arg(titleOf(plan.framework), context.gpus.front()->name, way.title);
    plan.confidence = Tr::tr("GPU Ready has no list of the GPUs that this supports, so only a test can tell.");
    plan.sources = way.provenance.sources;
    plan.rejected.clear();
    if (!plan.already_installed) {
        addSteps(plan, way, context, request);
    }
}

QString keptOnCpu(const PlanRequest& request) {
    return request.needs_repair ? Tr::tr("The steps repair the installed one, so that it runs on the CPU.")
                                : Tr::tr("The installed one runs on the CPU.");
}

// A build for GPUs stays what it is: on a cluster's login node, it is meant for other computers.
void keepForCpu(Plan& plan, const PlanContext& context, const PlanRequest& request) {
    plan.already_installed = true;
    plan.summary += ' ' + keptOnCpu(request);
    if (!request.needs_repair) {
        return;
    }
    const std::vector<const Build*> builds = buildsIn(context);
    const auto installed = std::ranges::find_if(builds, [&](const Build* build) {
        return isForPlatform(*build, context.host) && isInstalledBuild(*build, context);
    });
    if (installed != builds.end()) {
        plan.build = *installed;
        addSteps(plan, Candidate{.build = plan.build}, context, request);
    }
}

Plan planForCpu(const PlanContext& context, const PlanRequest& request) {
    Plan plan{.goal = context.goal,
              .framework = context.framework,
              .summary = whyNothingRuns(context),
              .shell = shellOf(context.snapshot)};
    if (!context.gpus.empty()) {
        plan.rejected = rejectedBuilds({}, context);
        plan.alternatives = alternativesFor(context);
        if (std::ranges::all_of(context.gpus, &Gpu::isInCatalog) && findOtherWay(context) == nullptr) {
            weighWsl(plan, context);
        }
    }
    if (const ApplicationWay* way = context.application != nullptr && !context.gpus.empty()
                                        ? guidedWayFor(*context.application, *context.gpus.front(), context.host)
                                        : nullptr) {
        plan.summary = Tr::tr("%1 runs on the %2, but only with packages from its own developers.")
                           .arg(context.catalog.goal(context.goal)->title, context.gpus.front()->name);
        plan.steps = {{.why = way->remark + ' ' + Tr::tr("Their guide has the commands: %1").arg(way->guide_url),
                       .id = plan.goal + "/guide"}};
        plan.sources = way->provenance.sources;
        plan.rejected.clear();
        plan.notes.clear();
        return plan;
    }
    if (const OtherWay* way = findOtherWay(context)) {
        takeOtherWay(plan, *way, context, request);
        return plan;
    }
    // A GPU that is not known may well work, so nothing is installed over what it has.
    if (!context.snapshot.gpus || !std::ranges::all_of(context.gpus, &Gpu::isInCatalog)) {
        return plan;
    }
    if (request.keep_if_current && context.requirements.isEmpty() && context.environment != nullptr &&
        installedPackage(*context.environment, context.framework, context.catalog) != nullptr) {
        keepForCpu(plan, context, request);
        return plan;
    }
    PlanContext without_gpus = context;
    without_gpus.gpus.clear();
    without_gpus.channel = context.channel == u"conda" && !context.gpus.empty() ? QString() : context.channel;
    if (std::vector<Candidate> ranked = rankCandidates(without_gpus); !ranked.empty()) {
        preferInstalled(ranked, without_gpus, request);
        adopt(plan, ranked.front(), without_gpus, request);
        plan.summary +=
            ' ' + (plan.keeps_build ? keptOnCpu(request)
                                    : Tr::tr("The steps install %1, which runs on the CPU.").arg(titleOf(*plan.build)));
        plan.alternatives.append(Tr::tr("%1 runs on the CPU, more slowly.").arg(titleOf(*plan.build)));
    }
    return plan;
}

Plan planForGpus(const std::vector<Candidate>& ranked, const PlanContext& context, const PlanRequest& request) {
    const Candidate& best = ranked.front();
    Plan plan{
        .goal = context.goal, .framework = context.framework, .runs_on_gpu = true, .shell = shellOf(context.snapshot)};
    adopt(plan, best, context, request);
    plan.rejected = rejectedBuilds(ranked, context);
    plan.upgrades = otherSystems(context, best.build) + upgradesOf(ranked);
    weighWsl(plan, context);
    std::vector<const Gpu*> served;
    for (std::size_t i = 0; i < context.gpus.size(); ++i) {
        const Gpu& gpu = *context.gpus[i];
        if (best.left_out[i]) {
            plan.left_out.append(gpu.name + ": " + whyNot(*best.build, gpu, context));
        } else {
            served.push_back(&gpu);
        }
    }
    const QString sentence = plan.already_installed
                                 ? Tr::tr("%1 is installed already, and is the best version for the %2.")
                                 : Tr::tr("Install %1 for the %2.");
    plan.summary = sentence.arg(titleOf(*best.build), namesInWords(served));
    if (request.project || (context.application != nullptr && context.channel != context.goal)) {
        const QString with_goal = plan.already_installed ? Tr::tr("You have %1 already, with %2, which suits the %3.")
                                                         : Tr::tr("Install %1, with %2 for the %3.");
        plan.summary = with_goal.arg(request.project ? Tr::tr("what the project needs")
                                                     : context.catalog.goal(context.goal)->title,
                                     titleOf(*best.build), namesInWords(served));
    }
    if (request.installer == Installer::Conda && context.channel != u"conda") {
        plan.notes.append(
            Tr::tr("conda-forge has no build that suits, so pip installs one inside the conda environment."));
    }
    return plan;
}

} // namespace

Plan makePlan(const Snapshot& snapshot, const std::vector<Gpu>& gpus, const Catalog& catalog,
              const PlanRequest& request) {
    if (const EngineRow* engine = catalog.engine(request.goal); engine != nullptr && !request.project) {
        return planForEngine(*engine, snapshot, gpus, catalog, request);
    }
    const bool has_environment = request.environment >= 0 && request.environment < std::ssize(snapshot.environments);
    const Environment* environment = has_environment ? &snapshot.environments[request.environment] : nullptr;
    const Goal& goal = goalFor(request, environment, catalog);
    const auto context_with = [&](const std::vector<const Gpu*>& wanted) {
        return contextFor(goal, planContextOf(snapshot, wanted, catalog, goal.framework, environment), request);
    };
    const auto titled = [&](Plan plan) {
        plan.title = request.project ? QFileInfo(request.project->file).dir().dirName() : goal.title;
        plan.request = request;
        return plan;
    };

    std::vector<const Gpu*> working;
    for (const int index : workingGpus(gpus)) {
        working.push_back(&gpus[index]);
    }
    std::vector<const Gpu*> all;
    std::ranges::transform(gpus, std::back_inserter(all), [](const Gpu& gpu) { return &gpu; });

    // An integrated GPU is better than none, where no build serves the cards.
    for (const auto& wanted : {working, all.size() > working.size() ? all : std::vector<const Gpu*>()}) {
        const PlanContext context = context_with(wanted);
        if (auto ranked = wanted.empty() ? std::vector<Candidate>() : rankCandidates(context); !ranked.empty()) {
            preferInstalled(ranked, context, request);
            return titled(planForGpus(ranked, context, request));
        }
    }
    Plan plan = titled(planForCpu(context_with(working), request));
    plan.instead = planForAnyEngine(snapshot, gpus, catalog);
    return plan;
}

std::vector<Step> stepsToFollow(const std::shared_ptr<const Plan>& plan) {
    return plan->steps.empty() ? std::vector<Step>() : std::vector{Step{plan->summary, FollowPlan{plan}}};
}

} // namespace gpuready
