#pragma once

#include "ui/theme.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QFrame>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <functional>

// The small parts that every page is made of. All text given to them is shown as it is, never as markup.
namespace gpuready {

enum class TextRole { Body, Quiet, Strong, Section, Headline };
enum class ButtonRole { Plain, Primary, Link };

// Wraps, can be selected with the mouse, and explains the terms in it on hover.
QLabel* makeLabel(const QString& text, TextRole role = TextRole::Body);
// Lets a label wrap inside a long word, which it would otherwise cut off, by adding invisible spaces to it.
QString withBreaks(QString text, int longest = 40);
// Ties each version to the name before it, and each figure to its unit, so that no line ends between them.
QString withWholeVersions(QString text);
// `name` is its object name, by which a page keeps the focus on it and tests find it.
QPushButton* makeButton(const QString& name, const QString& text, const std::function<void()>& action = {},
                        ButtonRole role = ButtonRole::Plain);
// A drop-down list that may be narrower than its longest entry, and that the mouse wheel scrolls past.
QComboBox* makeChoice(const QString& name, const QString& accessible_name);
QLabel* makeLabelFor(QWidget* field, const QString& text);
// It shows activity until it is given a range.
QProgressBar* makeProgressBar();
// A tool tip, which screen readers get as the description.
void setExplanation(QWidget* widget, const QString& text);

// Gives a widget one of the looks in the theme's style sheet.
void setRole(QWidget* widget, const char* role);
// A frame that the theme draws as a "card", an "inset", a "sidebar", a "banner" or a "footer".
QFrame* makeFrame(const char* role);
// Adds a card to `parent`, and returns the column inside it.
QVBoxLayout* addCard(QBoxLayout* parent, const QString& title = {});
// A column without margins.
QVBoxLayout* makeColumn(QWidget* parent = nullptr, int spacing = 8);

// A tick, a triangle, a cross, an "i" or a question mark.
class StatusMark : public QWidget {
    Q_OBJECT

public:
    explicit StatusMark(Tone tone, int size = 18);
    void setTone(Tone tone);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Tone m_tone = Tone::Unknown;
};

// A mark with a sentence beside it.
QWidget* makeMarkedLabel(Tone tone, const QString& text, TextRole role = TextRole::Body);

} // namespace gpuready
