#pragma once

#include "model/frontends/cuda/storage/storage.h"

namespace coalescope::cuda {

// The classes of this folder refer to one another, so they are declared ahead.
class Calls;
class Constants;
class Conversions;
class Expressions;
class HostRules;
class Identifiers;
class Initializers;
class Inliner;
class Library;
class Loops;
class Operators;
class Statements;
class Variables;
struct Lowering;

} // namespace coalescope::cuda
