#pragma once

#include "model/frontends/cuda/context/passcontext.h"

namespace coalescope::cuda {

// The classes of this folder refer to one another, so they are declared ahead.
class CodeEvaluator;
class Effects;
class Globals;
class Names;
class Overloads;
class Structs;
class Templates;
class TypeResolver;
struct Semantics;

} // namespace coalescope::cuda
