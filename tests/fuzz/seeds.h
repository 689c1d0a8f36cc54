#pragma once

#include "model/inputs/trace/summary.h"

// The repository's own samples, as starting points for each target.
namespace coalescope::fuzz {

std::vector<std::string> kernelSeeds();
std::vector<std::string> ptxSeeds();
std::vector<std::string> ttgirSeeds();
std::vector<std::string> patternSeeds();
std::vector<std::string> tileSeeds();
std::vector<std::string> relayoutSeeds();
std::vector<std::string> addressListSeeds();
std::vector<std::string> traceSeeds(TraceFormat format);
std::vector<std::string> packedSeeds();
std::vector<std::string> profileSeeds();
std::vector<std::string> scenarioSeeds();
std::vector<std::string> lessonSeeds();
std::vector<std::string> handInSeeds();
std::vector<std::string> framingSeeds();
std::vector<std::string> architectureSeeds();

} // namespace coalescope::fuzz
