#include "app/planner/lookup.h"

#include "app/fit/gpu_names.h"
#include "app/fit/identify.h"
#include "db/catalog.h"
#include "db/names.h"
#include "probes/platform/tr.h"

#include <QRegularExpression>
#include <algorithm>

namespace gpuready {
namespace {

using Products = std::vector<const Product*>;

Gpu gpuOf(const Chip& chip, const QString& name) {
    const QString target = chip.target != nullptr ? chip.target->name : QString();
    return {
        .seen = {.vendor_id = pciVendorOf(chip.vendor), .name = name, .target = target, .integrated = chip.integrated},
        .vendor = chip.vendor,
        .name = name,
        .target = target,
        .integrated = chip.integrated,
        .target_row = chip.target,
        .chip = &chip};
}

Gpu gpuOf(const Product& product) {
    Gpu gpu = gpuOf(*product.chip, product.name);
    gpu.seen.device_id = product.device_id;
    gpu.seen.revision = product.revision;
    gpu.product = &product;
    return gpu;
}

QStringList namesOf(const Products& products) {
    QStringList names;
    for (const Product* product : products) {
        names.append(product->name);
    }
    names.removeAll(QString());
    names.removeDuplicates();
    names.sort();
    return names;
}

// "GeForce GTX 1060" for its 3GB, 6GB and Mobile kinds; else the text as it was typed.
QString sharedName(const QStringList& names, const QString& text) {
    QStringList words = names.first().split(' ');
    for (const QString& name : names) {
        words.removeIf([others = name.split(' ')](const QString& word) { return !others.contains(word); });
    }
    const QString shared = words.join(' ').remove('(').remove(')');
    return nameTokens(shared).join(' ').contains(nameTokens(text).join(' ')) ? shared : text.toUpper();
}

Products productsOfChips(const Catalog& catalog, const auto& matches) {
    Products products;
    for (const Product& product : catalog.products) {
        if (matches(*product.chip)) {
            products.push_back(&product);
        }
    }
    return products;
}

std::optional<Gpu> byPciId(const QString& text, const Catalog& catalog) {
    static const QRegularExpression pattern(
        R"((?:^|[\[ ]|ven_)(?:0x)?(10de|1002|8086)(?:[: ]|&dev_)(?:0x)?([0-9a-f]{4})(?:$|[\] &]))");
    const QRegularExpressionMatch match = pattern.match(text.toLower());
    if (!match.hasMatch()) {
        return std::nullopt;
    }
    return identify(
        {.vendor_id = match.captured(1).toInt(nullptr, 16), .device_id = match.captured(2).toInt(nullptr, 16)},
        catalog);
}

// "gfx1100", "sm_86", "sm86", or a compute capability, "8.6".
const Target* byTarget(const QString& text, const Catalog& catalog) {
    static const QRegularExpression capability(R"(^(?:sm[_ -]?(\d+)|(\d+)\.(\d))$)");
    const QString lower = text.toLower();
    const QRegularExpressionMatch match = capability.match(lower);
    return catalog.target(match.hasMatch() ? "sm_" + match.captured(1) + match.captured(2) + match.captured(3)
                                           : QString(lower).remove(' '));
}

// "Picasso", "navi31", "GP106".
const Chip* byChip(const QString& text, const Catalog& catalog) {
    const QStringList words = nameTokens(text);
    const auto found =
        std::ranges::find_if(catalog.chips, [&](const Chip& chip) { return nameTokens(chip.name) == words; });
    return found == catalog.chips.end() ? nullptr : &*found;
}

std::vector<Gpu> chipsOfCodeName(const QString& text, const Catalog& catalog) {
    std::vector<Gpu> chips;
    for (const Chip& chip : catalog.chips) {
        if (chip.name.startsWith(text + '-', Qt::CaseInsensitive)) {
            chips.push_back(gpuOf(chip, titleOf(chip.vendor) + ' ' + chip.name));
        }
    }
    return chips;
}

// Shops add the memory size, which few product names have.
QString withoutMemory(QString text) {
    static const QRegularExpression memory(R"(\b\d{1,3} ?gb?\b|\b(?:gddr|hbm)\w*)",
                                           QRegularExpression::CaseInsensitiveOption);
    return text.remove(memory).simplified();
}

// lspci writes "Navi 31 [Radeon RX 7900 XT/7900 XTX]", and "GA106M [GeForce RTX 3060 Mobile]".
const Chip* chipBeforeBracket(const QString& text, const Catalog& catalog) {
    static const QRegularExpression pattern(R"(((?:\w+ )?\w+?)(?:GLM|GL|BM|M)?(?: [A-Z]{2,4})? \[(?!AMD))");
    const QString name = pattern.match(text).captured(1);
    const Chip* chip = name.isEmpty() ? nullptr : byChip(name, catalog);
    return chip != nullptr || name.isEmpty() ? chip : byChip(name.section(' ', -1), catalog);
}

Products productsOfAliases(const std::vector<const Alias*>& aliases) {
    Products products;
    for (const Alias* alias : aliases) {
        if (alias->product != nullptr) {
            products.push_back(alias->product);
        }
    }
    return products;
}

Products byName(const QString& text, const Catalog& catalog) {
    for (const QString& spelling : {text, withoutMemory(text)}) {
        for (const auto& search : {productsNamed, productsMatching}) {
            if (Products products = search(spelling, catalog); !products.empty()) {
                return products;
            }
        }
    }
    // A laptop's name may hold both a CPU with its GPU, and a card.
    Products products = productsMentioned(withoutMemory(text), catalog);
    const Products others = productsOfAliases(aliasesMatching(text, catalog));
    if (!shareTarget(others) || products.empty() || products.front()->chip->target != others.front()->chip->target) {
        products.insert(products.end(), others.begin(), others.end());
    }
    return products;
}

// Jetsons are no PCI devices, so their names lead to a target.
GpuMatches byTargetAlias(const QString& text, const Catalog& catalog) {
    std::vector<const Alias*> aliases = aliasesMatching(text, catalog);
    std::erase_if(aliases, [](const Alias* alias) { return alias->target == nullptr; });
    GpuMatches matches;
    std::ranges::transform(aliases, std::back_inserter(matches.candidates), &Alias::name);
    if (!aliases.empty() &&
        std::ranges::count(aliases, aliases.front()->target, &Alias::target) == std::ssize(aliases)) {
        const Target& target = *aliases.front()->target;
        matches.gpu =
            identify({.vendor_id = pciVendorOf(target.vendor),
                      .name = aliases.size() == 1 ? aliases.front()->name : sharedName(matches.candidates, text),
                      .target = target.name,
                      .integrated = true},
                     catalog);
    }
    return matches;
}

} // namespace

GpuMatches findGpu(const QString& typed, const Catalog& catalog, Suggestions suggestions) {
    const QString text = typed.simplified();
    if (const auto gpu = byPciId(text, catalog)) {
        return gpu->chip != nullptr ? GpuMatches{gpu} : GpuMatches();
    }
    if (const Target* target = byTarget(text, catalog)) {
        const Products products = productsOfChips(catalog, [&](const Chip& chip) { return chip.target == target; });
        const QString name = Tr::tr("%1 %2 GPU (%3)").arg(titleOf(target->vendor), target->family, target->name);
        Gpu gpu = identify({.vendor_id = pciVendorOf(target->vendor), .target = target->name}, catalog);
        gpu.name = name;
        return {gpu, namesOf(products)};
    }
    if (GpuMatches matches = byTargetAlias(text, catalog); !matches.candidates.isEmpty()) {
        return matches;
    }
    const Chip* chip = byChip(text, catalog);
    Products products = chip != nullptr ? Products() : byName(text, catalog);
    if (const Chip* listed = chipBeforeBracket(text, catalog)) {
        std::erase_if(products, [&](const Product* product) { return product->chip != listed; });
        chip = products.empty() || text.section('[', -1).contains('/') ? listed : nullptr;
    }
    if (chip != nullptr) {
        products = productsOfChips(catalog, [&](const Chip& other) { return &other == chip; });
        return {gpuOf(*chip, titleOf(chip->vendor) + ' ' + chip->name), namesOf(products)};
    }
    const QStringList names = namesOf(products);
    if (!shareTarget(products)) {
        // One name can stand for chips of several generations; then only the PCI id tells.
        QStringList candidates;
        for (const Product* product : products) {
            candidates.append(
                names.size() > 1
                    ? product->name
                    : QString("%1 (%2, %3)").arg(product->name, product->chip->name, gpuOf(*product).pciId()));
        }
        candidates.removeDuplicates();
        candidates.sort();
        return {.candidates = candidates,
                .suggestions =
                    products.empty() && suggestions == Suggestions::Wanted ? nearNames(text, catalog) : QStringList(),
                .chips = chipsOfCodeName(text, catalog)};
    }
    if (names.size() == 1) {
        return {gpuOf(*products.front())};
    }
    // Several products, but one answer holds for them all.
    Gpu gpu = gpuOf(*products.front()->chip, sharedName(names, text));
    if (std::ranges::count(products, products.front()->cpu_arch, &Product::cpu_arch) == std::ssize(products)) {
        gpu.cpu_arch = products.front()->cpu_arch;
    }
    return {gpu, names};
}

QString whyNoMatch(const QString& text, const GpuMatches& matches) {
    constexpr qsizetype most = 25;
    const auto list = [](const QStringList& names) {
        return "\n  " + names.mid(0, most).join("\n  ") +
               (names.size() > most ? "\n  " + Tr::tr("and %1 more").arg(names.size() - most) : "");
    };
    if (!matches.candidates.isEmpty()) {
        return Tr::tr("\"%1\" could be several GPUs:").arg(text) + list(matches.candidates);
    }
    const QString unknown = Tr::tr("The database has no GPU named \"%1\".").arg(text);
    return matches.suggestions.isEmpty() ? unknown : unknown + ' ' + Tr::tr("Near names:") + list(matches.suggestions);
}

std::vector<Gpu> listGpus(const QString& filter, const Catalog& catalog) {
    const QString text = filter.simplified();
    const auto id = byPciId(text, catalog);
    const Target* target = byTarget(text, catalog);
    const Chip* chip = byChip(text, catalog);
    Products products = productsOfChips(catalog, [&](const Chip& other) {
        return text.isEmpty() || &other == chip || (target != nullptr && other.target == target) ||
               (id && &other == id->chip);
    });
    if (id) {
        std::erase_if(products, [&](const Product* product) { return product->device_id != id->seen.device_id; });
    }
    if (products.empty()) {
        products = productsMatching(text, catalog);
    }
    if (products.empty()) {
        products = byName(text, catalog);
    }
    const auto key = [](const Product* product) { return std::tie(product->name, product->chip->target); };
    std::ranges::stable_sort(products, {}, key);
    const auto repeats = std::ranges::unique(products, {}, key);
    products.erase(repeats.begin(), repeats.end());
    std::vector<Gpu> gpus;
    for (const Product* product : products) {
        if (!product->name.isEmpty()) {
            gpus.push_back(gpuOf(*product));
        }
    }
    return gpus;
}

Snapshot imaginedMachine(const std::vector<Gpu>& gpus, Os os, const QString& nvidia_driver, const QString& python) {
    Snapshot snapshot{.system = {.os = os, .cpu_arch = "x86_64"},
                      .gpus = std::vector<SeenGpu>(),
                      .nvidia = {.version = nvidia_driver}};
    for (const Gpu& gpu : gpus) {
        snapshot.gpus->push_back(gpu.seen);
        const QString cpu_arch = gpu.product != nullptr ? gpu.product->cpu_arch : gpu.cpu_arch;
        if (!cpu_arch.isEmpty()) {
            snapshot.system.cpu_arch = cpu_arch;
        } else if (gpu.vendor == Vendor::Nvidia && gpu.integrated == true) {
            snapshot.system.cpu_arch = "aarch64";
        }
    }
    if (!python.isEmpty()) {
        snapshot.environments.push_back({.python = python});
    }
    return snapshot;
}

} // namespace gpuready
