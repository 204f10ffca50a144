#pragma once

#include "app/model/assessment.h"
#include "app/model/model_fit.h"

namespace gpuready {

struct Catalog;

// A path, else a model that Ollama has in one of `ollama_stores`, else one from the Catalog.
// Throws std::runtime_error, with a sentence for the user, when it is none of these or can't be read.
LanguageModel openModel(const QString& name, const Catalog& catalog, const QStringList& ollama_stores);

// On this computer, what the GPUs can't hold has to fit in its own memory.
std::vector<SizeClass> whatFitsOn(const Assessment& machine, const Catalog& catalog);

} // namespace gpuready
