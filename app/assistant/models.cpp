#include "app/assistant/models.h"

#include "app/fit/models/cards.h"
#include "app/fit/models/fit_model.h"
#include "app/fit/models/listed_models.h"
#include "probes/models/model_file.h"
#include "probes/models/ollama_store.h"
#include "probes/models/read_model.h"
#include "probes/platform/files.h"
#include "probes/platform/memory.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace gpuready {

LanguageModel openModel(const QString& name, const Catalog& catalog, const QStringList& ollama_stores) {
    // A mistyped path must not be answered with the Catalog's model of a like name.
    static const QRegularExpression like_a_path(R"(^[./~]|\\|^\w:/|\.(gguf|json|safetensors)$)",
                                                QRegularExpression::CaseInsensitiveOption);
    const QString path = withHomeExpanded(name);
    if (QFileInfo::exists(path) || name.contains(like_a_path)) {
        return readModel(path);
    }
    if (auto installed = readOllamaModel(name, ollama_stores)) {
        return *std::move(installed);
    }
    if (auto listed = findListedModel(name, catalog)) {
        return *std::move(listed);
    }
    const QStringList similar = nearModels(name, catalog);
    throw UnreadableModel(
        Tr::tr("\"%1\" is no file, no model that Ollama has here, and none that the database knows.").arg(name) + ' ' +
        (similar.isEmpty()
             ? Tr::tr("Give its .gguf file or its config.json, or see the names with: %1").arg("gpuready fit --list")
             : Tr::tr("Near names:") + "\n  " + similar.join("\n  ")));
}

std::vector<SizeClass> whatFitsOn(const Assessment& machine, const Catalog& catalog) {
    return whatFits(cardsOf(machine.gpus, catalog, machine.measurements), catalog,
                    {.main_memory_bytes = machine.origin == Origin::ThisComputer ? mainMemoryBytes() : std::nullopt});
}

} // namespace gpuready
