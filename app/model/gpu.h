#pragma once

#include "db/rows.h"
#include "probes/snapshot.h"

namespace gpuready {

struct Catalog;

// A seen GPU joined with what the Catalog knows of it. Each pointer is null where it knows nothing.
struct Gpu {
    SeenGpu seen;
    Vendor vendor{};
    QString name;   // never empty
    QString target; // empty when not known, or when no framework was ever built for the chip
    std::optional<bool> integrated;
    const Target* target_row = nullptr;
    const Chip* chip = nullptr;
    const Product* product = nullptr; // only when exactly one product matches
    QString cpu_arch;                 // for a name of several products, the only kind of CPU that they come with
    std::optional<double> shared_bandwidth_gbs; // of the computer's memory, for an integrated GPU that can use it all

    QString pciId() const; // "10de:2c05"
    bool isInCatalog() const { return chip != nullptr || target_row != nullptr; }
};

int pciVendorOf(Vendor vendor);

// The indexes of the GPUs that verdict and plan concern: the discrete ones, else the integrated ones.
std::vector<int> workingGpus(const std::vector<Gpu>& gpus);

// As against a name that is cut off, or only that of a vendor or a series.
bool namesProduct(const SeenGpu& gpu);

// Whether nothing tells which of its vendor's GPUs this is, as with a text that shows only a driver.
bool isNameless(const Gpu& gpu);

} // namespace gpuready
