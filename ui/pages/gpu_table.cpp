#include "ui/pages/gpu_table.h"

#include "db/names.h"
#include "ui/widgets/timeline.h"

#include <map>

namespace gpuready {
namespace {

enum Column { Name, Maker, Generation, TargetName, Status, ColumnCount };

} // namespace

GpuSearch GpuSearch::of(const QString& text, const Catalog& catalog) {
    GpuSearch search{.matches = text.trimmed().isEmpty() ? GpuMatches() : findGpu(text, catalog),
                     .gpus = listGpus(text, catalog)};
    std::map<const Chip*, QString> of_chip;
    for (const Gpu& gpu : search.gpus) {
        if (!of_chip.contains(gpu.chip)) {
            of_chip[gpu.chip] = profileOf(gpu, catalog).status;
        }
        search.statuses << of_chip[gpu.chip];
    }
    return search;
}

void GpuTable::setSearch(GpuSearch search) {
    beginResetModel();
    m_search = std::move(search);
    endResetModel();
}

int GpuTable::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_search.gpus.size());
}

int GpuTable::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant GpuTable::data(const QModelIndex& index, int role) const {
    if (role != Qt::DisplayRole || !index.isValid()) {
        return {};
    }
    const Gpu& gpu = m_search.gpus.at(index.row());
    switch (index.column()) {
    case Name:
        return gpu.name;
    case Maker:
        return titleOf(gpu.vendor);
    case Generation:
        return gpu.chip ? gpu.chip->family : QString();
    case TargetName:
        return gpu.target;
    default:
        return SupportStatus::of(m_search.statuses.at(index.row())).word;
    }
}

QVariant GpuTable::headerData(int section, Qt::Orientation orientation, int role) const {
    if (role != Qt::DisplayRole || orientation != Qt::Horizontal) {
        return {};
    }
    return QStringList{tr("GPU"), tr("Brand"), tr("Generation"), tr("Target"), tr("Support today")}.value(section);
}

} // namespace gpuready
