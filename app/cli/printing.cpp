#include "app/cli/printing.h"

#include "app/cli/command.h"
#include "app/model/result_text.h"
#include "app/planner/rendering.h"
#include "app/report/wording.h"
#include "db/names.h"

#include <algorithm>

namespace gpuready {
namespace {

constexpr int title_width = 27;
constexpr int status_width = 8;
constexpr int value_width = 19;

template <typename Value>
Value pick(auto enumerator, std::initializer_list<Value> values) {
    return std::data(values)[static_cast<std::size_t>(enumerator)];
}

QString column(const QString& text, int width) {
    return text.leftJustified(width) + ' ';
}

} // namespace

InkedText markOf(StackLink::State state) {
    return pick<InkedText>(state,
                           {{"[ok] ", Ink::Good}, {"[!]  ", Ink::Warning}, {"[x]  ", Ink::Bad}, {"[?]  ", Ink::Faint}});
}

void printVerdict(const Assessment& assessment) {
    const Ink ink = pick(assessment.verdict, {Ink::Good, Ink::Warning, Ink::Bad, Ink::Strong});
    printMarked({InkedText{wordFor(assessment) + ": ", ink}}, assessment.headline);
}

void printFindings(const Assessment& assessment) {
    std::vector<std::vector<Step>> shown_fixes;
    for (const Finding& finding : assessment.findings) {
        const QString margin(finding.caused_by.isEmpty() ? 0 : 4, ' ');
        const auto mark =
            pick<InkedText>(finding.severity, {{"[x] ", Ink::Bad}, {"[!] ", Ink::Warning}, {"[i] ", Ink::Strong}});
        printLine();
        printMarked({InkedText{margin}, mark}, finding.summary + " (" + finding.id + ")");
        for (const QString& line : finding.evidence) {
            printWrapped(margin + "    - ", line);
        }
        // Fixes often begin alike, with the driver's steps.
        const std::vector<Step> fix = expanded(finding.fix);
        auto rest = fix.begin();
        for (const std::vector<Step>& shown : shown_fixes) {
            const auto [unlike, unmatched] = std::ranges::mismatch(fix, shown, isSameStep);
            rest = unmatched == shown.end() ? std::max(rest, unlike) : rest;
        }
        if (rest != fix.end()) {
            printLine(margin + "    " +
                      (rest != fix.begin() ? Tr::tr("After the steps above:") : Tr::tr("What to do:")));
            printSteps({rest, fix.end()}, shellOf(assessment.snapshot), static_cast<int>(margin.size()) + 4);
            shown_fixes.push_back(fix);
        } else if (!fix.empty()) {
            printLine(margin + "    " + Tr::tr("The steps above fix this too."));
        }
    }
}

void printHint(const Step& step, Shell shell) {
    if (step.hasAction()) {
        printCommand(step.why + ' ', commandOf(step.action, shell));
    } else if (!step.why.isEmpty()) {
        printParagraph(step.why);
    }
}

void printSteps(const std::vector<Step>& steps, Shell shell, int indent) {
    const QString margin(indent, ' ');
    int number = 0;
    for (const Step& step : steps) {
        const bool only_restarts = step.reboot && !step.root && !step.hasAction(); // which its text says already
        const QStringList cautions = only_restarts ? QStringList() : cautionsOf(step);
        printWrapped(margin + (step.alternative || steps.size() == 1 ? "-  " : QString::number(++number) + ". "),
                     step.why + (cautions.isEmpty() ? QString() : " (" + cautions.join(". ") + ".)"));
        if (step.hasAction()) {
            printCommand(margin + "     ", commandOf(step.action, shell));
        }
        if (const QString undo = commandOf(step.undo, shell); !undo.isEmpty()) {
            printCommand(margin + "   " + Tr::tr("To undo:") + ' ', undo);
        }
    }
}

void printAbilities(const QString& heading, const std::vector<Ability>& abilities) {
    printHeading(heading);
    for (const Ability& ability : abilities) {
        printWrapped("  " + column(ability.title, title_width),
                     titleOf(ability.support) + (ability.note.isEmpty() ? "" : ". " + ability.note));
    }
}

void printTable(const std::vector<QStringList>& rows) {
    std::map<qsizetype, qsizetype> widths;
    for (const QStringList& row : rows) {
        for (qsizetype index = 0; index < row.size(); ++index) {
            widths[index] = std::max(widths[index], row[index].size());
        }
    }
    for (QStringList row : rows) {
        while (!row.isEmpty() && row.back().isEmpty()) {
            row.removeLast();
        }
        for (qsizetype index = 0; index + 1 < row.size(); ++index) {
            row[index] = row[index].leftJustified(widths[index]);
        }
        printLine(row.isEmpty() ? QString() : "  " + row.join("  "));
    }
}

void printNotices(const QStringList& notices) {
    for (const QString& notice : notices) {
        printRemark(Tr::tr("Note: %1").arg(notice));
    }
}

void TestTable::print(const std::vector<TestResult>& results) {
    for (const TestResult& result : results) {
        const ResultText text = textOf(result);
        const QString key = text.group + '\n' + result.id + '\n' + text.status;
        if (m_printed.contains(key)) {
            continue;
        }
        m_printed.append(key);
        if (text.group != m_group) {
            m_group = text.group;
            printHeading(m_group);
        }
        QStringList cells{text.status, text.value, text.remark};
        cells.removeAll(QString());
        // The last cell is wrapped, and needs no padding.
        const bool only_status = cells.size() == 1;
        std::vector<InkedText> row{{"  " + column(text.title, title_width)},
                                   {only_status ? text.status : column(text.status, status_width),
                                    pick(result.status, {Ink::Good, Ink::Bad, Ink::Faint})}};
        if (cells.size() == 3) {
            row.push_back({column(text.value, value_width)});
        }
        printMarked(row, only_status ? QString() : cells.back());
    }
}

int exitStatusOf(const std::vector<Finding>& findings) {
    const bool any_error = std::ranges::find(findings, Severity::Error, &Finding::severity) != findings.end();
    return any_error ? exit_status::error_found : exit_status::sound;
}

} // namespace gpuready
