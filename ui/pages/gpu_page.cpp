#include "ui/pages/gpu_page.h"

#include "ui/tones.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/fold.h"
#include "ui/widgets/lists.h"
#include "ui/widgets/live_readings.h"
#include "ui/widgets/tile.h"

#include <QGridLayout>
#include <QMenu>
#include <algorithm>
#include <ranges>

namespace gpuready {
namespace {

constexpr int tiles_in_row = 4;
constexpr int most_gpu_cards = 2; // more would push the tiles out of sight

std::optional<Tone> toneOfChoice(const GoalChoice& choice) {
    return std::array<std::optional<Tone>, 3>{std::nullopt, Tone::Good, Tone::Warning}.at(
        static_cast<std::size_t>(choice.state));
}

} // namespace

GpuPage::GpuPage(WindowState& window_state) : StepPage(window_state, GuideStep::Gpu) {
    onFilesDropped(this, [this](const QStringList& paths) { chooseProject(paths.front()); });
}

void GpuPage::presentAssessment(const Assessment& assessment) {
    if (assessment.gpus.empty()) {
        setHeading(assessment.snapshot.gpus ? tr("No NVIDIA, AMD or Intel GPU was found.")
                                            : tr("The list of GPUs could not be read."),
                   tr("The Check step says what you can do. To see GPU Ready at work, open a sample machine."),
                   assessment.snapshot.gpus ? Tone::Info : Tone::Unknown);
        contentArea()->addWidget(makeButton("open-sample", tr("See the results of a real NVIDIA H200"),
                                            [this] { state().open({.sample = findSample("h200")}); }),
                                 0, Qt::AlignLeft);
    } else {
        setHeading(assessment.headline, {}, toneOf(assessment));
    }
    const std::vector<int> working = workingGpus(assessment.gpus);
    for (const int index : working | std::views::take(most_gpu_cards)) {
        addGpu(assessment, index);
    }
    if (std::ssize(assessment.gpus) > std::min<std::ptrdiff_t>(std::ssize(working), most_gpu_cards)) {
        contentArea()->addWidget(makeLabel(
            tr("This machine has %1 GPUs. “Technical details” below lists them all.").arg(assessment.gpus.size()),
            TextRole::Quiet));
    }
    addTiles(assessment);
    addDetails(assessment);
}

void GpuPage::addGpu(const Assessment& assessment, int index) {
    const Gpu& gpu = assessment.gpus.at(index);
    QVBoxLayout* card = addCard(contentArea());
    card->parentWidget()->setObjectName("gpu");
    card->setSpacing(4);
    auto* title = new QHBoxLayout;
    title->addWidget(makeLabel(gpu.name, TextRole::Section), 1);
    if (gpu.isInCatalog()) {
        title->addWidget(
            makeButton(
                "look-up", tr("How well is it supported?"), [this, gpu] { emit lookUpAsked(gpu); }, ButtonRole::Link),
            0, Qt::AlignTop);
    }
    card->addLayout(title);
    card->addWidget(makeLabel(gpuSentence(gpu) + ' ' + tr("Driver: %1.").arg(driverText(gpu, assessment.snapshot))));
    if (assessment.origin == Origin::ThisComputer && ActivityWatch::isWatched(gpu)) {
        card->addWidget(new LiveReadings(gpu));
    }
}

void GpuPage::addTiles(const Assessment& assessment) {
    contentArea()->addSpacing(4);
    contentArea()->addWidget(makeLabel(tr("What do you want to run?"), TextRole::Section));
    if (!m_project_error.isEmpty()) {
        contentArea()->addWidget(makeMarkedLabel(Tone::Bad, withBreaks(m_project_error)));
    }
    const PlanRequest& request = assessment.plan.request;
    const QString chosen = request.project ? QString() : request.goal;
    auto* grid = new QGridLayout;
    grid->setSpacing(10);
    contentArea()->addLayout(grid);
    const auto add = [grid](QWidget* tile) {
        grid->setColumnStretch(grid->count() % tiles_in_row, 1);
        grid->addWidget(tile, grid->count() / tiles_in_row, grid->count() % tiles_in_row);
    };
    for (const GoalChoice& choice : state().choices()) {
        if (!choice.purpose.isEmpty()) {
            auto* tile =
                new Tile("goal-" + choice.goal,
                         {choice.purpose, choice.title, choice.remark, toneOfChoice(choice), choice.goal == chosen},
                         [this, goal = choice.goal] { chooseGoal(goal); });
            if (!choice.detail.isEmpty()) {
                setExplanation(tile, choice.remark + ". " + choice.detail);
            }
            add(tile);
        }
    }
    add(new Tile("pick-project",
                 {tr("My project"), request.project ? assessment.plan.title : tr("With a requirements file"),
                  tr("Click, or drop its folder here"), std::nullopt, request.project != nullptr},
                 [this] {
                     askForFolder(this, tr("Pick the project's folder"),
                                  [this](const QString& path) { chooseProject(path); });
                 }));
    add(makeOthersTile(chosen));
    add(new Tile("just-check",
                 {tr("Just check"), tr("The GPU and what is installed"), tr("Installs nothing"), std::nullopt,
                  chosen.isEmpty() && !request.project},
                 [this] { chooseGoal({}); }));
}

QWidget* GpuPage::makeOthersTile(const QString& chosen) {
    std::vector<GoalChoice> others = state().choices();
    std::erase_if(others, [](const GoalChoice& choice) { return !choice.purpose.isEmpty(); });
    QStringList installed;
    for (const GoalChoice& choice : others) {
        if (choice.state == GoalChoice::State::Installed) {
            installed << choice.title;
        }
    }
    const auto current = std::ranges::find(others, chosen, &GoalChoice::goal);
    auto* tile = new Tile(
        "other-goals", {tr("PyTorch and more"), current != others.end() ? current->title : tr("JAX, TensorFlow, vLLM…"),
                        installed.isEmpty() ? tr("Choose from a list") : tr("Installed: %1").arg(installed.join(", ")),
                        installed.isEmpty() ? std::nullopt : std::optional(Tone::Good), current != others.end()});
    auto* menu = new QMenu(tile);
    for (const GoalChoice& choice : others) {
        const bool has_news = choice.state != GoalChoice::State::Available;
        menu->addAction(has_news ? choice.title + '\t' + choice.remark : choice.title, this,
                        [this, goal = choice.goal] { chooseGoal(goal); })
            ->setObjectName("goal-" + choice.goal);
    }
    tile->setMenu(menu);
    return tile;
}

void GpuPage::addDetails(const Assessment& assessment) {
    const std::vector<LabelledValue> system = systemFacts(assessment.snapshot);
    if (assessment.gpus.empty() && system.empty()) {
        return;
    }
    QVBoxLayout* fold = addFold(contentArea(), "details", tr("Technical details"));
    for (const Gpu& gpu : assessment.gpus) {
        addFacts(addCard(fold, gpu.name), gpuFacts(gpu, assessment.snapshot));
    }
    if (!system.empty()) {
        addFacts(addCard(fold, tr("The computer")), system);
    }
}

void GpuPage::chooseGoal(const QString& goal) {
    m_project_error.clear();
    state().chooseGoal(goal);
    emit linked({GuideStep::Check});
}

void GpuPage::chooseProject(const QString& path) {
    m_project_error = errorOf([&] { state().chooseProject(path); });
    refresh();
    if (m_project_error.isEmpty()) {
        emit linked({GuideStep::Check});
    }
}

} // namespace gpuready
