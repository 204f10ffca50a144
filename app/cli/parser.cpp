#include "app/cli/parser.h"

#include <QCommandLineParser>
#include <QRegularExpression>
#include <algorithm>

namespace gpuready {
namespace {

void store(const Option& option, const QString& text) {
    const QString name = option.spellings().back();
    QString choice = text.toLower();
    if (const auto other = option.synonyms.find(choice); other != option.synonyms.end()) {
        choice = other->second;
    }
    if (!option.choices.isEmpty() && !(option.choices + option.unlisted_choices).contains(choice)) {
        wrongCall(Tr::tr("%1 can't be \"%2\". It is one of: %3.").arg(name, text, option.choices.join(", ")));
    }
    const QString& value = option.choices.isEmpty() ? text : choice;
    if (auto* const* list = std::get_if<QStringList*>(&option.value)) {
        (*list)->append(value);
    } else if (text.isEmpty()) {
        wrongCall(Tr::tr("The value of %1 is empty.").arg(name));
    } else if (auto* const* single = std::get_if<QString*>(&option.value)) {
        **single = value;
    } else {
        bool is_number = false;
        *std::get<std::optional<int>*>(option.value) = text.toInt(&is_number);
        if (!is_number) {
            wrongCall(Tr::tr("%1 takes a whole number, not \"%2\".").arg(name, text));
        }
    }
}

// Without their dashes.
QStringList bareNames(const Option& option) {
    static const QRegularExpression dashes("^--?");
    return option.spellings().replaceInStrings(dashes, {});
}

void take(const Option& option, const QStringList& given) {
    if (option.required && given.empty()) {
        wrongCall(Tr::tr("%1 is missing. %2.").arg(option.spellings().back(), option.help));
    }
    if (!option.repeats() && given.count() > 1) {
        wrongCall(Tr::tr("%1 can be given only once.").arg(option.spellings().back()));
    }
    for (const QString& text : given) {
        store(option, text);
    }
}

} // namespace

void parseOptions(Command& command, const QStringList& arguments) {
    const std::vector<Option> options = command.allOptions();
    QCommandLineParser parser;
    QStringList spellings;
    for (const Option& option : options) {
        if (!option.isPositional()) {
            parser.addOption({bareNames(option), {}, option.isFlag() ? QString() : option.name});
            spellings += option.spellings();
        }
    }
    if (!parser.parse(QStringList{command.name} + arguments)) {
        if (const QStringList unknown = parser.unknownOptionNames(); !unknown.isEmpty()) {
            const QString word = (unknown.front().size() == 1 ? "-" : "--") + unknown.front();
            wrongCall(Tr::tr("%1 has no option %2.").arg(command.name, word) + didYouMean(word, spellings));
        }
        const auto ends_the_line = [&](const Option& option) {
            return !option.isFlag() && option.spellings().contains(arguments.back());
        };
        wrongCall(std::ranges::any_of(options, ends_the_line) ? Tr::tr("%1 needs a value.").arg(arguments.back())
                                                              : parser.errorText());
    }
    QStringList words = parser.positionalArguments();
    std::vector<QStringList> values;
    for (const Option& option : options) {
        if (option.isPositional()) {
            values.push_back(words.mid(0, option.repeats() ? -1 : 1));
            words.remove(0, values.back().size());
        } else {
            values.push_back(option.isFlag() ? QStringList() : parser.values(bareNames(option).back()));
        }
    }
    if (!words.isEmpty()) {
        wrongCall(Tr::tr("\"%1\" is one word too many. Put a value with spaces in quotes.").arg(words.front()));
    }
    for (std::size_t index = 0; const Option& option : options) {
        const QStringList& given = values[index++];
        if (option.isFlag()) {
            *std::get<bool*>(option.value) = parser.isSet(bareNames(option).back());
        } else {
            take(option, given);
        }
    }
}

QString didYouMean(const QString& word, const QStringList& names) {
    // Cut short, run on, or with two letters swapped.
    const auto is_meant = [&](const QString& name) {
        return word.size() > 2 && name.size() > 2 &&
               (name.startsWith(word) || word.startsWith(name) || std::ranges::is_permutation(word, name));
    };
    const auto meant = std::ranges::find_if(names, is_meant);
    return meant == names.end() ? QString() : ' ' + Tr::tr("Did you mean %1?").arg(*meant);
}

} // namespace gpuready
