#include "probes/version.h"

#include <QRegularExpression>
#include <algorithm>
#include <limits>
#include <tuple>
#include <utility>

namespace gpuready {
namespace {

constexpr qint64 lowest = std::numeric_limits<qint64>::min();
constexpr qint64 highest = std::numeric_limits<qint64>::max();

// Nearly every version is plain numbers, and the planner compares thousands.
std::optional<Version> parseRelease(QStringView text) {
    Version version;
    qint64 number = 0;
    int digits = 0;
    for (const QChar c : text) {
        if (c >= u'0' && c <= u'9' && digits < 18) {
            number = number * 10 + (c.unicode() - u'0');
            ++digits;
        } else if (c == u'.' && digits > 0) {
            version.release.append(std::exchange(number, 0));
            digits = 0;
        } else {
            return std::nullopt;
        }
    }
    version.release.append(number);
    return digits > 0 ? std::optional(version) : std::nullopt;
}

// Plain numbers, perhaps with a nightly's ".dev20241014", as the known faults have them.
std::optional<Version> parsePlain(QStringView text) {
    constexpr QStringView marker = u".dev";
    const qsizetype end = text.indexOf(marker);
    if (end < 0) {
        return parseRelease(text);
    }
    auto version = parseRelease(text.first(end));
    const auto dev = parseRelease(text.sliced(end + marker.size()));
    if (!version || !dev || dev->release.size() != 1) {
        return std::nullopt;
    }
    version->dev = dev->segment(0);
    return version;
}

std::weak_ordering compareRelease(const Version& a, const Version& b, qsizetype segments) {
    if (a.epoch != b.epoch) {
        return a.epoch <=> b.epoch;
    }
    for (qsizetype i = 0; i < segments; ++i) {
        if (a.segment(i) != b.segment(i)) {
            return a.segment(i) <=> b.segment(i);
        }
    }
    return std::weak_ordering::equivalent;
}

std::weak_ordering compareRelease(const Version& a, const Version& b) {
    return compareRelease(a, b, std::max(a.release.size(), b.release.size()));
}

auto suffixOrder(const Version& version) {
    const bool only_dev = version.dev && !version.pre && !version.post;
    std::pair<qint64, qint64> pre{only_dev ? lowest : highest, 0};
    if (version.pre) {
        pre = {static_cast<qint64>(version.pre->first), version.pre->second};
    }
    return std::tuple(pre, version.post.value_or(lowest), version.dev.value_or(highest));
}

std::weak_ordering compareLocal(const QString& a, const QString& b) {
    const auto order = [](const QString& part) {
        bool numeric = false;
        const qulonglong number = part.toULongLong(&numeric);
        return std::tuple(numeric, number, numeric ? std::string() : part.toStdString());
    };
    const QStringList left = a.split('.', Qt::SkipEmptyParts);
    const QStringList right = b.split('.', Qt::SkipEmptyParts);
    for (qsizetype i = 0; i < std::min(left.size(), right.size()); ++i) {
        if (const auto result = order(left[i]) <=> order(right[i]); result != 0) {
            return result;
        }
    }
    return left.size() <=> right.size();
}

std::optional<bool> isEqual(const Version& version, QStringView text) {
    const bool prefix = text.endsWith(u".*");
    const auto bound = Version::parse(prefix ? text.chopped(2) : text);
    if (!bound || (prefix && (bound->isPrerelease() || bound->post || !bound->local.isEmpty()))) {
        return std::nullopt;
    }
    if (prefix) {
        return compareRelease(version, *bound, bound->release.size()) == 0;
    }
    return (bound->local.isEmpty() ? version.withoutLocal() : version) == *bound;
}

std::optional<bool> isOrdered(const Version& version, QStringView op, const Version& bound) {
    if (op == u"~=" && bound.release.size() > 1) {
        return version >= bound && compareRelease(version, bound, bound.release.size() - 1) == 0;
    }
    if (op == u">=") {
        return version >= bound;
    }
    if (op == u"<=") {
        return version <= bound;
    }
    if (op == u"<") {
        // "<2.7" keeps out the pre-releases of 2.7 too, the first of which is 2.7.dev0.
        Version limit = bound;
        limit.dev = bound.isPrerelease() ? bound.dev : 0;
        return version < limit;
    }
    if (op == u">") {
        Version without_post = version;
        without_post.post = without_post.dev = std::nullopt;
        return version > bound && !(version.post && without_post == bound);
    }
    return std::nullopt;
}

std::optional<bool> meetsClause(const Version& version, QStringView version_text, QStringView clause) {
    qsizetype length = 0;
    while (length < clause.size() && QStringView(u"<>=!~").contains(clause[length])) {
        ++length;
    }
    const QStringView op = clause.first(length);
    const QStringView text = clause.sliced(length).trimmed();
    if (op == u"===") {
        return version_text.compare(text, Qt::CaseInsensitive) == 0;
    }
    if (op == u"==" || op == u"!=") {
        const auto equal = isEqual(version, text);
        return equal ? std::optional(*equal == (op == u"==")) : std::nullopt;
    }
    const auto bound = Version::parse(text);
    return bound && bound->local.isEmpty() ? isOrdered(version.withoutLocal(), op, *bound) : std::nullopt;
}

} // namespace

std::optional<Version> Version::parse(QStringView text) {
    if (auto plain = parsePlain(text); plain || text.isEmpty()) {
        return plain;
    }
    static const QRegularExpression grammar(
        R"(\Av?(?:(?<epoch>\d{1,18})!)?(?<release>\d++(?:\.\d++)*+))"
        R"((?:[-_.]?(?<phase>alpha|a|beta|b|preview|pre|c|rc)[-_.]?(?<pre>\d{1,18})?)?)"
        R"((?<has_post>-(?<bare_post>\d{1,18})|[-_.]?(?:post|rev|r)[-_.]?(?<post>\d{1,18})?)?)"
        R"((?<has_dev>[-_.]?dev[-_.]?(?<dev>\d{1,18})?)?(?:\+(?<local>[a-z0-9]++(?:[-_.][a-z0-9]++)*+))?\z)");
    const QRegularExpressionMatch match = grammar.match(text.trimmed().toString().toLower());
    auto version = parseRelease(match.captured("release"));
    if (!version) {
        return std::nullopt;
    }
    version->epoch = match.captured("epoch").toLongLong();
    if (const QString phase = match.captured("phase"); !phase.isEmpty()) {
        const Phase late = phase[0] == u'b' ? Phase::Beta : Phase::Candidate;
        version->pre = {phase[0] == u'a' ? Phase::Alpha : late, match.captured("pre").toLongLong()};
    }
    if (match.hasCaptured("has_post")) {
        version->post = (match.captured("bare_post") + match.captured("post")).toLongLong();
    }
    if (match.hasCaptured("has_dev")) {
        version->dev = match.captured("dev").toLongLong();
    }
    version->local = match.captured("local").replace('-', '.').replace('_', '.');
    return version;
}

Version Version::withoutLocal() const {
    Version copy = *this;
    copy.local.clear();
    return copy;
}

std::weak_ordering Version::operator<=>(const Version& other) const {
    if (const auto result = compareRelease(*this, other); result != 0) {
        return result;
    }
    if (const auto result = suffixOrder(*this) <=> suffixOrder(other); result != 0) {
        return result;
    }
    return local == other.local ? std::weak_ordering::equivalent : compareLocal(local, other.local);
}

bool isOlder(QStringView version, QStringView than) {
    const auto left = Version::parse(version);
    const auto right = Version::parse(than);
    return left && right && *left < *right;
}

QString leadingSegments(QStringView version, int count) {
    QStringList parts;
    if (const auto parsed = Version::parse(version)) {
        for (int i = 0; i < count; ++i) {
            parts.append(QString::number(parsed->segment(i)));
        }
    }
    return parts.join('.');
}

std::optional<bool> satisfies(QStringView version, QStringView specifiers) {
    const auto parsed = Version::parse(version);
    if (!parsed) {
        return std::nullopt;
    }
    bool all = true;
    for (const QStringView clause : specifiers.split(u',')) {
        if (clause.trimmed().isEmpty()) {
            continue;
        }
        const auto met = meetsClause(*parsed, version, clause.trimmed());
        if (!met) {
            return std::nullopt;
        }
        all = all && *met;
    }
    return all;
}

} // namespace gpuready
