#include "ui/theme.h"

#include "ui/desktop.h"

#include <QApplication>
#include <QFontDatabase>
#include <QPalette>
#include <QSettings>
#include <QStyleHints>
#include <algorithm>
#include <array>

namespace gpuready {
namespace {

struct Colors {
    QColor window, card, inset, border, text, quiet, accent, on_accent;
    std::array<QColor, 5> tones;
};

const Colors& colorsOf(Scheme scheme) {
    static const Colors light{"#f4f6f8", "#ffffff", "#ebeff3",
                              "#d0d7de", "#1b242d", "#56626f",
                              "#0067a3", "#ffffff", {"#17753a", "#935c00", "#c0282d", "#0067a3", "#56626f"}};
    static const Colors dark{"#171c21", "#21282f", "#2c353e",
                             "#3d4853", "#e7ecf0", "#a3afbb",
                             "#62b8f0", "#0c1a24", {"#5fcb85", "#ecb64a", "#ff8a85", "#62b8f0", "#a3afbb"}};
    return scheme == Scheme::Dark ? dark : light;
}

QPalette paletteOf(const Colors& colors) {
    QPalette palette(colors.card, colors.window);
    const auto paint = [&](std::initializer_list<QPalette::ColorRole> roles, const QColor& color) {
        for (const auto role : roles) {
            palette.setColor(role, color);
        }
    };
    paint({QPalette::Base, QPalette::ToolTipBase}, colors.card);
    paint({QPalette::AlternateBase}, colors.inset);
    paint({QPalette::Mid}, colors.border);
    paint({QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}, colors.text);
    paint({QPalette::PlaceholderText}, colors.quiet);
    paint({QPalette::Highlight, QPalette::Link, QPalette::LinkVisited}, colors.accent);
    paint({QPalette::HighlightedText}, colors.on_accent);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(QPalette::Disabled, role, colors.quiet);
    }
    return palette;
}

// Widgets choose their look with the property "role".
constexpr auto style_sheet = R"(
QFrame[role="card"] { background: @card; border: 1px solid @border; border-radius: 8px; }
QFrame[role="inset"] { background: @inset; border-radius: 6px; }
QFrame[role="sidebar"] { background: @card; border-right: 1px solid @border; }
QFrame[role="footer"] { border-top: 1px solid @border; }
QFrame[role="banner"] { background: @inset; border-bottom: 1px solid @border; }
QLabel[role="quiet"] { color: @quiet; }
QPushButton { background: @card; border: 1px solid @border; border-radius: 6px; padding: 7px 14px; outline: none; }
QPushButton::menu-indicator { image: none; width: 0; }
QPushButton:hover { background: @inset; }
QPushButton:focus { border: 2px solid @accent; padding: 6px 13px; }
QPushButton:disabled { background: transparent; color: @quiet; }
QPushButton[role="primary"]:enabled { background: @accent; border-color: @accent; color: @on_accent; }
QPushButton[role="primary"]:focus { border-color: @text; }
QPushButton[role="tile"], QPushButton[role="chosen-tile"] { border-radius: 8px; padding: 0; }
QPushButton[role="tile"]:hover { border-color: @accent; }
QPushButton[role="chosen-tile"] { border: 2px solid @accent; }
QPushButton[role="tile"]:focus, QPushButton[role="chosen-tile"]:focus { border: 3px solid @text; padding: 0; }
QPushButton[role="link"], QPushButton[role="step"] { background: transparent; border: 2px solid transparent; text-align: left; }
QPushButton[role="link"] { color: @accent; padding: 2px 0; }
QPushButton[role="link"]:hover { color: @text; }
QPushButton[role="step"] { padding: 6px 10px; }
QPushButton[role="step"]:hover, QPushButton[role="step"]:checked { background: @inset; }
QPushButton[role="step"]:checked { font-weight: bold; }
QPushButton[role="link"]:focus, QPushButton[role="step"]:focus { border-color: @accent; }
QLineEdit { background: @card; border: 1px solid @border; border-radius: 6px; padding: 7px; }
QLineEdit:focus { border-color: @accent; }
QTextBrowser, QPlainTextEdit, QTableView { background: @card; border: 1px solid @border; }
QTextBrowser[role="paper"] { background: white; color: black; }
QCheckBox::indicator:unchecked { background: @card; border: 1px solid @quiet; width: 12px; height: 12px; }
QTabBar::tab { color: @quiet; border: 2px solid transparent; padding: 5px 10px; }
QTabBar::tab:selected { color: @text; border-bottom-color: @accent; }
QTabBar::tab:selected:focus { border-color: @accent; }
QHeaderView::section { background: @card; color: @quiet; border: none; border-bottom: 1px solid @border; padding: 6px 4px; }
QProgressBar { background: @border; border: none; border-radius: 4px; }
QProgressBar::chunk { background: @accent; border-radius: 4px; }
QToolTip { background: @card; color: @text; border: 1px solid @border; padding: 6px; }
QComboBox { min-height: 28px; }
QScrollBar { background: transparent; }
QScrollBar:vertical { width: 12px; }
QScrollBar:horizontal { height: 12px; }
QScrollBar::handle { background: @border; border-radius: 4px; margin: 2px; min-height: 24px; min-width: 24px; }
QScrollBar::handle:hover { background: @quiet; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
)";

QSettings settings() {
    return QSettings("gpuready", "window");
}

Scheme currentScheme() {
    const QPalette palette = QApplication::palette();
    const bool dark = palette.color(QPalette::Window).lightness() < palette.color(QPalette::WindowText).lightness();
    return dark ? Scheme::Dark : Scheme::Light;
}

} // namespace

Scheme preferredScheme() {
    if (const QString chosen = settings().value("scheme").toString(); chosen == u"light" || chosen == u"dark") {
        return chosen == u"dark" ? Scheme::Dark : Scheme::Light;
    }
#if QT_VERSION >= QT_VERSION_CHECK(6, 5, 0)
    if (QGuiApplication::styleHints()->colorScheme() == Qt::ColorScheme::Dark) {
        return Scheme::Dark;
    }
#endif
    return currentScheme();
}

void applyTheme(Scheme scheme) {
    const Colors& colors = colorsOf(scheme);
    QString sheet = style_sheet;
    for (const auto& [name, color] : {std::pair{"@card", colors.card},
                                      {"@inset", colors.inset},
                                      {"@border", colors.border},
                                      {"@text", colors.text},
                                      {"@quiet", colors.quiet},
                                      {"@accent", colors.accent},
                                      {"@on_accent", colors.on_accent}}) {
        sheet.replace(name, color.name());
    }
    QApplication::setStyle("Fusion");
    QApplication::setPalette(paletteOf(colors));
    qApp->setStyleSheet(sheet);
    // Last, since a new style brings back Windows' smaller fonts for tables and menus.
    QFont font = QApplication::font();
    font.setPointSizeF(std::max(font.pointSizeF(), 10.0));
    QApplication::setFont(font);
}

void followDesktopScheme(LatestJob& job) {
    job.start(isDesktopDark, [](bool dark) {
        if (dark && !settings().contains("scheme")) {
            applyTheme(Scheme::Dark);
        }
    });
}

void switchScheme() {
    const bool dark = currentScheme() == Scheme::Light;
    applyTheme(dark ? Scheme::Dark : Scheme::Light);
    settings().setValue("scheme", dark ? "dark" : "light");
}

QColor colorOf(Tone tone) {
    return colorsOf(currentScheme()).tones.at(static_cast<std::size_t>(tone));
}

QFont fixedFont() {
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setPointSizeF(QApplication::font().pointSizeF());
    return font;
}

QIcon productIcon() {
    return QIcon(":/icons/gpuready.png");
}

} // namespace gpuready
