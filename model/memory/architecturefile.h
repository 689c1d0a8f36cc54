#pragma once

#include "model/json/jsonfield.h"
#include "model/memory/architecture.h"

namespace coalescope {

/// A null would remove its key, and so bring in a default unnoticed. Only notes may use it, to drop inherited words.
void refuseNulls(const JsonField& field);

/// The GPUs of a rule file, each as a description that stands alone: the shared keys with its own laid over them.
std::vector<Json> gpuDescriptions(const Json& file);

/// Throws InputError, naming the key.
Architecture readArchitecture(const Json& description);

} // namespace coalescope
