// Each kind of input as JSON, for the table in inputforms.cpp. Paths are written relative to `folder`.

#pragma once

#include "model/json/jsonfield.h"
#include "model/scenario/scenario.h"

#include <string>

namespace coalescope {

Json patternJson(const UserInput& input, const std::string& folder);
Json lanesJson(const UserInput& input, const std::string& folder);
Json kernelJson(const UserInput& input, const std::string& folder);
Json traceJson(const UserInput& input, const std::string& folder);

void readPattern(const JsonField& object, UserInput& input);
void readLanes(const JsonField& object, UserInput& input);
void readKernel(const JsonField& object, UserInput& input);
void readTrace(const JsonField& object, UserInput& input);

Space readSpace(const JsonField& field);
/// The object's "type".
std::string readElementType(const JsonField& object);
Instruction readInstruction(const JsonField& object);
void writeRequest(Json& object, const Request& request);
Request readRequest(const JsonField& object);

} // namespace coalescope
