#pragma once

#include "model/memory/architecture.h"
#include "model/support/jsonfield.h"

namespace coalescope {

/// The GPUs of a rule file, each as a description that stands alone: the shared keys with its own laid over them.
std::vector<Json> gpuDescriptions(const Json& file);

/// Throws InputError, naming the key.
Architecture readArchitecture(const Json& description);

} // namespace coalescope
