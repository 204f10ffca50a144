#include "ui/pages/fit_page.h"

#include "app/assistant/models.h"
#include "app/fit/models/cards.h"
#include "app/fit/models/fit_model.h"
#include "app/live/activity.h"
#include "app/planner/lookup.h"
#include "app/report/model_text.h"
#include "db/catalog.h"
#include "probes/models/ollama_store.h"
#include "probes/platform/memory.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/fold.h"
#include "ui/widgets/lists.h"
#include "ui/widgets/memory_bar.h"

#include <QGridLayout>
#include <bit>
#include <stdexcept>

namespace gpuready {
namespace {

// The slider's places are powers of two.
constexpr int shortest_power = 9;
constexpr int longest_power = 20;

int powerOf(qint64 tokens) {
    return static_cast<int>(std::bit_width(static_cast<quint64>(tokens - 1)));
}

// The terminal's words for these two name an option.
QString headlineOf(const ModelFit& fit) {
    if (fit.gap == ModelFit::Gap::NoGpu) {
        return FitPage::tr("No GPU was found. Type a card's name above, to see whether the model fits on it.");
    }
    return fit.gap == ModelFit::Gap::GpuMemory
               ? FitPage::tr("This GPU's memory is not known. Type its name and size above, as in RTX 4060 Ti 16GB.")
               : modelHeadline(fit);
}

ModelCard namedCard(const QString& name, const Catalog& catalog) {
    const GpuMatches matches = findGpu(name, catalog);
    if (!matches.gpu) {
        throw std::runtime_error(whyNoMatch(name, matches).toStdString());
    }
    return cardByName(*matches.gpu, name, matches.candidates, catalog);
}

} // namespace

FitPage::FitPage(WindowState& window_state) : Page(window_state) {
    m_model->setEditable(true);
    m_model->setInsertPolicy(QComboBox::NoInsert);
    const auto& models = window_state.catalog().models;
    for (const ListedModel& model : models) {
        m_model->addItem(model.name);
    }
    m_model->setCurrentIndex(std::max(0, m_model->findText("Llama-3.1-8B")));
    m_gpu->setObjectName("card");
    m_gpu->setAccessibleName(tr("GPU"));
    m_gpu->setPlaceholderText(tr("The one that was found. Or type any, such as RTX 5060 Ti 16GB"));
    m_context->setObjectName("context");
    m_context->setAccessibleName(tr("Context length, which doubles with each step"));
    m_context->setRange(shortest_power, longest_power);
    m_context->setPageStep(1);
    m_context->setMinimumHeight(28);
    m_context->setTickPosition(QSlider::TicksBelow);
    m_context->setValue(powerOf(default_context));
    addFields();

    connect(m_model, &QComboBox::activated, this, &FitPage::ask);
    connect(m_model->lineEdit(), &QLineEdit::editingFinished, this, &FitPage::ask);
    connect(m_gpu, &QLineEdit::editingFinished, this, &FitPage::ask);
    connect(m_context, &QSlider::valueChanged, this, &FitPage::refresh);
    connect(&window_state, &WindowState::changed, this, [this] {
        m_asked = false;
        refresh();
    });
    for (QWidget* target : std::initializer_list<QWidget*>{this, m_model->lineEdit(), m_gpu}) {
        onFilesDropped(target, [this](const QStringList& paths) { choose(paths.front()); });
    }
}

void FitPage::addFields() {
    auto* form = new QGridLayout;
    form->setColumnStretch(1, 1);
    form->addWidget(makeLabelFor(m_model, tr("Model")), 0, 0);
    form->addWidget(m_model, 0, 1);
    form->addWidget(makeButton("open-model", tr("Open a model file…"),
                               [this] {
                                   askForFile(this, tr("Open a .gguf file or a config.json"),
                                              [this](const QString& path) { choose(path); });
                               }),
                    0, 2);
    form->addWidget(makeLabelFor(m_gpu, tr("GPU")), 1, 0);
    form->addWidget(m_gpu, 1, 1, 1, 2);
    form->addWidget(makeLabelFor(m_context, tr("Context")), 2, 0);
    form->addWidget(m_context, 2, 1);
    form->addWidget(m_tokens, 2, 2);
    fixedArea()->addLayout(form);
}

void FitPage::choose(const QString& model) {
    m_model->setEditText(model);
    ask();
}

void FitPage::ask() {
    m_asked = true;
    const Assessment* shown = state().assessment();
    const auto work = [name = m_model->currentText().trimmed(), gpu = m_gpu->text().trimmed(),
                       machine = shown != nullptr ? *shown : Assessment(), &catalog = state().catalog()] {
        Question question;
        question.error = errorOf([&] {
            const bool is_here = machine.origin == Origin::ThisComputer && gpu.isEmpty();
            question.cards = gpu.isEmpty()
                                 ? cardsOf(machine.gpus, catalog, machine.measurements,
                                           is_here ? memoryHeldByOthers(machine.gpus) : std::map<int, qint64>())
                                 : std::vector{namedCard(gpu, catalog)};
            question.main_memory_bytes = is_here ? mainMemoryBytes() : std::nullopt;
            if (!name.isEmpty()) {
                question.model = openModel(name, catalog, ollamaStores());
            }
        });
        return question;
    };
    say(tr("Reading…"));
    m_job.start(work, [this](Question question) {
        m_question = std::move(question);
        say({});
        refresh();
    });
}

void FitPage::present() {
    setHeading(tr("Will a language model fit on the GPU?"),
               tr("Choose a model, or drop its .gguf file or its folder here. The context is how much of a chat it "
                  "keeps in mind."));
    if (!m_asked) {
        ask();
    }
    qint64 context = qint64{1} << m_context->value();
    if (m_question && !m_question->error.isEmpty()) {
        addCard(contentArea())->addWidget(makeMarkedLabel(Tone::Bad, withBreaks(m_question->error)));
    } else if (m_question && m_question->model) {
        const qint64 trained = m_question->model->shape.context;
        const QSignalBlocker blocker(m_context);
        m_context->setMaximum(trained > 0 ? std::clamp(powerOf(trained), shortest_power, longest_power)
                                          : longest_power);
        context = trained > 0 ? std::min(context, trained) : context;
        presentFit(fitModel(*m_question->model, m_question->cards, state().catalog(),
                            {.context = context, .main_memory_bytes = m_question->main_memory_bytes}));
    }
    m_tokens->setText(tr("%1 tokens").arg(QLocale(QLocale::English).toString(context)));
    m_context->setAccessibleDescription(m_tokens->text());
}

void FitPage::presentFit(const ModelFit& fit) {
    constexpr std::array tones{Tone::Good, Tone::Warning, Tone::Bad, Tone::Unknown}; // in the order of Fits
    QVBoxLayout* card = addCard(contentArea());
    card->addWidget(makeMarkedLabel(tones.at(static_cast<std::size_t>(headlineFits(fit))), withBreaks(headlineOf(fit)),
                                    TextRole::Section));
    const bool for_transformers = fit.isFromHub() && fit.transformers;
    if (const auto& memory = for_transformers ? fit.transformers->memory : fit.memory) {
        addMemoryBar(card, *memory, fit.cards.empty() ? std::nullopt : std::optional(fit.room_bytes));
    }
    const QStringList for_llama = fit.memory || fit.packed ? modelAdvice(fit) : QStringList();
    addBullets(card, for_transformers ? transformersAdvice(fit) : for_llama);
    if (const QStringList other = for_transformers ? for_llama : transformersAdvice(fit); !other.isEmpty()) {
        addBullets(addFold(contentArea(), "other",
                           for_transformers ? tr("With llama.cpp or Ollama") : tr("With Transformers")),
                   other);
    }
    addBullets(addFold(contentArea(), "notes", tr("What these estimates rest on")), modelNotes(fit));
}

} // namespace gpuready
