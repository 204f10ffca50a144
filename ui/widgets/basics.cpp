#include "ui/widgets/basics.h"

#include "app/report/glossary.h"
#include "probes/platform/tr.h"

#include <QPainter>
#include <QRegularExpression>
#include <QStylePainter>
#include <QToolTip>
#include <QWheelEvent>
#include <array>

namespace gpuready {
namespace {

class Choice : public QComboBox {
protected:
    void wheelEvent(QWheelEvent* event) override { event->ignore(); }

    // Qt would cut off the end of a long path, which is the part that tells environments apart.
    void paintEvent(QPaintEvent* /*event*/) override {
        QStyleOptionComboBox option;
        initStyleOption(&option);
        const QRect field = style()->subControlRect(QStyle::CC_ComboBox, &option, QStyle::SC_ComboBoxEditField, this);
        option.currentText = fontMetrics().elidedText(option.currentText, Qt::ElideMiddle, field.width());
        QStylePainter painter(this);
        painter.setPen(palette().color(QPalette::Text));
        painter.drawComplexControl(QStyle::CC_ComboBox, option);
        painter.drawControl(QStyle::CE_ComboBoxLabel, option);
    }
};

class Label : public QLabel {
public:
    Label() { setTextFormat(Qt::PlainText); }

protected:
    bool event(QEvent* event) override {
        if (event->type() == QEvent::ToolTip && toolTip().isEmpty()) {
            QString meanings;
            for (const LabelledValue& term : termsIn(text())) {
                meanings += QString("<p><b>%1</b>: %2</p>").arg(term.label.toHtmlEscaped(), term.value.toHtmlEscaped());
            }
            if (!meanings.isEmpty()) {
                QToolTip::showText(static_cast<QHelpEvent*>(event)->globalPos(), meanings, this);
                return true;
            }
        }
        return QLabel::event(event);
    }
};

} // namespace

QLabel* makeLabel(const QString& text, TextRole role) {
    auto* label = new Label;
    label->setText(withWholeVersions(text));
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setFocusPolicy(Qt::NoFocus);
    // Without a minimum of its own, one long path would widen the whole page.
    label->setMinimumWidth(24);
    label->setProperty("role", role == TextRole::Quiet ? "quiet" : "");
    QFont font = label->font();
    font.setBold(role == TextRole::Strong || role == TextRole::Section);
    if (role == TextRole::Section || role == TextRole::Headline) {
        font.setPointSizeF(font.pointSizeF() * (role == TextRole::Section ? 1.1 : 1.5));
    }
    label->setFont(font);
    return label;
}

QString withBreaks(QString text, int longest) {
    const QRegularExpression long_run(QString(R"(([^\s/]{%1})(?=\S))").arg(longest));
    return text.replace(long_run, "\\1\u200b");
}

QString withWholeVersions(QString text) {
    static const QRegularExpression gap(
        R"((?<=\p{L}) (?=\(?\d+\.\d+(?![\d.]* [A-Z]+i?B))|(?<=\d) (?=[KMGT]i?B\b|[GT]FLOP))");
    return text.replace(gap, QChar(QChar::Nbsp));
}

QPushButton* makeButton(const QString& name, const QString& text, const std::function<void()>& action,
                        ButtonRole role) {
    auto* button = new QPushButton(QString(text).replace('&', "&&"));
    button->setObjectName(name);
    button->setCursor(Qt::PointingHandCursor);
    button->setFocusPolicy(Qt::TabFocus);
    button->setAutoDefault(true); // so that Enter presses it, as Space does
    setRole(button, std::array{"", "primary", "link"}.at(static_cast<std::size_t>(role)));
    if (action) {
        QObject::connect(button, &QPushButton::clicked, button, action);
    }
    return button;
}

void setRole(QWidget* widget, const char* role) {
    widget->setProperty("role", role);
    if (widget->testAttribute(Qt::WA_WState_Polished)) {
        widget->style()->unpolish(widget);
        widget->style()->polish(widget);
    }
}

QComboBox* makeChoice(const QString& name, const QString& accessible_name) {
    auto* choice = new Choice;
    choice->setObjectName(name);
    choice->setAccessibleName(accessible_name);
    choice->setFocusPolicy(Qt::StrongFocus);
    choice->setMinimumWidth(140);
    return choice;
}

QLabel* makeLabelFor(QWidget* field, const QString& text) {
    auto* label = new Label;
    label->setText(text);
    label->setBuddy(field);
    return label;
}

QProgressBar* makeProgressBar() {
    auto* bar = new QProgressBar;
    bar->setRange(0, 0);
    bar->setFixedHeight(8);
    bar->setTextVisible(false);
    bar->setAccessibleName(Tr::tr("Progress"));
    return bar;
}

void setExplanation(QWidget* widget, const QString& text) {
    widget->setToolTip(text.isEmpty() ? QString() : "<p>" + text.toHtmlEscaped() + "</p>");
    widget->setAccessibleDescription(text);
}

QFrame* makeFrame(const char* role) {
    auto* frame = new QFrame;
    frame->setProperty("role", role);
    return frame;
}

QVBoxLayout* addCard(QBoxLayout* parent, const QString& title) {
    QFrame* card = makeFrame("card");
    QVBoxLayout* column = makeColumn(card);
    column->setContentsMargins(16, 14, 16, 14);
    parent->addWidget(card);
    if (!title.isEmpty()) {
        column->addWidget(makeLabel(title, TextRole::Section));
    }
    return column;
}

QVBoxLayout* makeColumn(QWidget* parent, int spacing) {
    auto* column = new QVBoxLayout(parent);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(spacing);
    return column;
}

StatusMark::StatusMark(Tone tone, int size) {
    setFixedSize(size, size);
    setTone(tone);
}

void StatusMark::setTone(Tone tone) {
    m_tone = tone;
    const std::array names{tr("Fine"), tr("Warning"), tr("Problem"), tr("Note"), tr("Not known")};
    setAccessibleName(names.at(static_cast<std::size_t>(tone)));
    update();
}

void StatusMark::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.scale(width() / 20.0, height() / 20.0);
    painter.setPen(QPen(colorOf(m_tone), 2, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.setBrush(colorOf(m_tone));
    if (m_tone == Tone::Warning) {
        painter.drawPolygon(QPolygonF{{10, 2}, {19, 18}, {1, 18}});
    } else {
        painter.drawEllipse(QRectF(1.5, 1.5, 17, 17));
    }
    painter.setPen(QPen(palette().color(QPalette::Base), 2, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    switch (m_tone) {
    case Tone::Good:
        painter.drawPolyline(QPolygonF{{5.8, 10.3}, {8.8, 13.3}, {14.2, 7}});
        break;
    case Tone::Bad:
        painter.drawLines(QList<QLineF>{{6.7, 6.7, 13.3, 13.3}, {13.3, 6.7, 6.7, 13.3}});
        break;
    case Tone::Warning:
        painter.drawLines(QList<QLineF>{{10, 7, 10, 12}, {10, 15.5, 10, 15.6}});
        break;
    case Tone::Info:
        painter.drawLines(QList<QLineF>{{10, 9.5, 10, 14.5}, {10, 5.7, 10, 5.8}});
        break;
    case Tone::Unknown:
        painter.drawArc(QRectF(7.2, 4.7, 5.6, 5.6), -70 * 16, 240 * 16);
        painter.drawLines(QList<QLineF>{{10.9, 10.2, 10, 11.6}, {10, 15, 10, 15.1}});
        break;
    }
}

QWidget* makeMarkedLabel(Tone tone, const QString& text, TextRole role) {
    auto* widget = new QWidget;
    auto* row = new QHBoxLayout(widget);
    row->setContentsMargins(0, 0, 0, 0);
    row->setSpacing(8);
    row->addWidget(new StatusMark(tone), 0, Qt::AlignTop);
    row->addWidget(makeLabel(text, role), 1);
    return widget;
}

} // namespace gpuready
