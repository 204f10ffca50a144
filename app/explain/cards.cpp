#include "app/explain/cards.h"

#include "app/fit/fit.h"
#include "app/fit/gpu_names.h"
#include "app/fit/identify.h"
#include "app/planner/lookup.h"
#include "db/catalog.h"

#include <QRegularExpression>
#include <algorithm>

namespace gpuready::pasted {
namespace {

constexpr int maxwell = 50; // as a compute capability

std::optional<Vendor> vendorIn(const QString& name) {
    const auto has = [&](const QStringList& words) {
        return std::ranges::any_of(words,
                                   [&](const QString& word) { return name.contains(word, Qt::CaseInsensitive); });
    };
    if (has({"nvidia", "geforce", "tesla", "quadro"})) {
        return Vendor::Nvidia;
    }
    if (has({"amd", "radeon", "instinct"})) {
        return Vendor::Amd;
    }
    return has({"intel"}) ? std::optional(Vendor::Intel) : std::nullopt;
}

// nvidia-smi cuts a long name off: "GeForce GTX 106...".
std::optional<Gpu> byBeginning(const QString& name, const Catalog& catalog) {
    const QString beginning = nameTokens(name).join("");
    std::vector<const Product*> products;
    for (const Product& product : catalog.products) {
        if (product.chip->vendor == Vendor::Nvidia && nameTokens(product.name).join("").startsWith(beginning)) {
            products.push_back(&product);
        }
    }
    return shareTarget(products) && products.front()->chip->target != nullptr
               ? std::optional(identify(
                     {.vendor_id = pci_vendor::nvidia, .name = name, .target = products.front()->chip->target->name},
                     catalog))
               : std::nullopt;
}

// "GT 730" stands for chips of two generations. Where even the later predates Maxwell, its verdict holds for all.
std::optional<Gpu> latestOfLegacy(const QString& name, const Catalog& catalog) {
    const std::vector<const Product*> products = productsMatching(name, catalog);
    const auto capability = [](const Product* product) {
        const Chip& chip = *product->chip;
        return chip.vendor != Vendor::Nvidia ? maxwell
               : chip.target == nullptr      ? 0
                                             : capabilityOf(chip.target->name).value_or(maxwell);
    };
    const auto latest = std::ranges::max_element(products, {}, capability);
    if (latest == products.end() || capability(*latest) >= maxwell || (*latest)->chip->target == nullptr) {
        return std::nullopt;
    }
    return identify({.vendor_id = pci_vendor::nvidia, .name = name, .target = (*latest)->chip->target->name}, catalog);
}

std::optional<Gpu> byName(const QString& name, const Catalog& catalog) {
    if (name.endsWith(u"...")) {
        return byBeginning(name, catalog);
    }
    // lspci gives the chip and then its products: "Navi 31 [Radeon RX 7900 XT/7900 XTX]", "GP107M [GeForce ...]".
    const QString product = name.section('[', 1).section(']', 0, 0);
    QStringList spellings{product.section('/', 0, 0), name.section('[', 0, 0).section('/', 0, 0)};
    // Makers add words that the Catalog's names lack: "with Max-Q Design", "OC".
    QStringList words = name.split(' ').mid(0, 8);
    while (words.size() > 1 &&
           (words.removeLast(), std::ranges::any_of(words.join(""), [](QChar c) { return c.isDigit(); }))) {
        spellings.append(words.join(' '));
    }
    // People mix up the series: "RTX 1660".
    if (name.startsWith(u"RTX", Qt::CaseInsensitive) || name.startsWith(u"GTX", Qt::CaseInsensitive)) {
        spellings.append("GeForce " + name.mid(3));
    }
    // They also leave out the space after it: "TeslaV100".
    static const QRegularExpression series(R"(\A(tesla|titan|rtx|arc|vega))",
                                           QRegularExpression::CaseInsensitiveOption);
    spellings.append(QString(name).replace(series, R"(\1 )"));
    for (const QString& spelling : spellings) {
        if (const GpuMatches matches = findGpu(spelling, catalog, Suggestions::None);
            matches.gpu && !nameTokens(spelling).isEmpty()) {
            return matches.gpu;
        }
    }
    return latestOfLegacy(name, catalog);
}

// With its vendor and, where the Catalog knows it, its target. Empty for a name that is no GPU's.
std::optional<Card> cardOf(const Sighting& sighting, const std::optional<Gpu>& named, const Catalog& catalog) {
    Card card{sighting.gpu, sighting.trust, sighting.quote, {}};
    SeenGpu& gpu = card.gpu;
    if (const auto vendor = named ? named->vendor : vendorIn(gpu.name); vendor && !gpu.vendor_id) {
        gpu.vendor_id = pciVendorOf(*vendor);
    }
    if (named && pciVendorOf(named->vendor) == gpu.vendor_id) {
        if (named->vendor == Vendor::Amd && !gpu.target.isEmpty() && !named->target.isEmpty() &&
            gpu.target != named->target) {
            card.poses_as = std::exchange(gpu.target, QString());
        }
        gpu.target = gpu.target.isEmpty() ? named->target : gpu.target;
        gpu.name = named->product != nullptr || sighting.trust <= Trust::Mention ? named->name : gpu.name;
        gpu.integrated = named->integrated;
    } else if (gpu.target.isEmpty() && !sighting.gpu.vendor_id &&
               (sighting.trust <= Trust::Mention || !gpu.vendor_id)) {
        return std::nullopt;
    }
    const Gpu known = identify(gpu, catalog);
    if (sighting.trust <= Trust::Mention && known.target_row == nullptr && !named && !gpu.target.isEmpty()) {
        return std::nullopt;
    }
    gpu.vendor_id = pciVendorOf(known.vendor);
    gpu.target = known.target;
    gpu.integrated = known.integrated;
    return card;
}

bool mayBeSame(const Card& known, const Card& other, const QString& override_value) {
    const SeenGpu& a = known.gpu;
    const SeenGpu& b = other.gpu;
    const bool posing =
        (!known.poses_as.isEmpty() && known.poses_as == b.target) ||
        (!override_value.isEmpty() && overrideValueOf(a.target) == override_value && b.integrated != true);
    const bool unknown =
        (a.target.isEmpty() || b.target.isEmpty()) && (!a.integrated || !b.integrated || a.integrated == b.integrated);
    return a.vendor_id == b.vendor_id && (a.target == b.target || unknown || posing);
}

void complete(Card& known, const Card& other) {
    SeenGpu& gpu = known.gpu;
    const bool unmasked = !gpu.target.isEmpty() && !other.gpu.target.isEmpty() && gpu.target != other.gpu.target &&
                          known.poses_as.isEmpty() && !namesProduct(gpu) && !gpu.device_id;
    if (unmasked) {
        known.poses_as = gpu.target;
    }
    if (gpu.target.isEmpty() || unmasked) {
        gpu.target = other.gpu.target;
        gpu.integrated = other.gpu.integrated;
        known.quote = other.gpu.target.isEmpty() ? known.quote : other.quote;
    }
    if (gpu.name.isEmpty() || (!namesProduct(gpu) && namesProduct(other.gpu))) {
        gpu.name = other.gpu.name;
    }
    if (!gpu.device_id) {
        gpu.device_id = other.gpu.device_id;
        gpu.revision = other.gpu.revision;
    }
    gpu.driver = gpu.driver ? gpu.driver : other.gpu.driver;
    gpu.listed_by_driver = gpu.listed_by_driver ? gpu.listed_by_driver : other.gpu.listed_by_driver;
    known.poses_as = known.poses_as.isEmpty() ? other.poses_as : known.poses_as;
}

// Sentences name many cards. One counts when no card is known yet, or when it is named along with the first.
bool addsToMachine(const Card& card, const std::vector<Card>& cards) {
    return card.trust > Trust::Mention || std::ranges::all_of(cards, [&](const Card& known) {
               const bool named_together =
                   known.trust <= Trust::Mention && card.trust == Trust::Mention && known.quote.line == card.quote.line;
               return (known.gpu.integrated == true) != (card.gpu.integrated == true)
                          ? card.trust == Trust::Mention || known.trust > Trust::Mention
                          : named_together;
           });
}

} // namespace

QString overrideValueOf(const QString& target) {
    if (!target.startsWith(u"gfx") || target.size() < 6) {
        return {};
    }
    return QString("%1.%2.%3")
        .arg(target.mid(3).chopped(2))
        .arg(target.right(2).left(1).toInt(nullptr, 16))
        .arg(target.right(1).toInt(nullptr, 16));
}

std::vector<Card> cardsOf(const Notes& notes, const Catalog& catalog) {
    std::vector<Sighting> sightings = notes.sightings;
    std::ranges::stable_sort(sightings, std::greater(), &Sighting::trust);
    const auto variable = notes.variables.find("HSA_OVERRIDE_GFX_VERSION");
    const QString override_value = variable == notes.variables.end() ? QString() : variable->second.value;
    std::map<QString, std::optional<Gpu>> names;
    std::vector<Card> cards;
    std::vector<QStringList> listings; // in which each card has been found
    for (const Sighting& sighting : sightings) {
        const QString name = sighting.gpu.name.left(100);
        if (!names.contains(name)) {
            names[name] = name.isEmpty() ? std::nullopt : byName(name, catalog);
        }
        const auto card = cardOf(sighting, names[name], catalog);
        // A word about another maker does not outweigh NVIDIA's driver.
        if (!card || (sighting.trust == Trust::Hint && notes.topics.contains(Topic::NvidiaDriver) &&
                      card->gpu.vendor_id != pci_vendor::nvidia)) {
            continue;
        }
        std::size_t i = 0;
        while (i < cards.size() &&
               (listings[i].contains(sighting.listing) || !mayBeSame(cards[i], *card, override_value))) {
            ++i;
        }
        if (i < cards.size()) {
            complete(cards[i], *card);
        } else if (addsToMachine(*card, cards)) {
            cards.push_back(*card);
            listings.emplace_back();
        }
        if (i < cards.size() && !sighting.listing.isEmpty()) {
            listings[i].append(sighting.listing);
        }
    }
    // A driver's version shows that there is such a card, though not which.
    for (const Topic topic : {Topic::NvidiaDriver, Topic::DriverCuda}) {
        if (cards.empty() && notes.topics.contains(topic)) {
            cards.push_back({{.vendor_id = pci_vendor::nvidia}, Trust::Hint, notes.topics.at(topic).quote, {}});
        }
    }
    return cards;
}

} // namespace gpuready::pasted
