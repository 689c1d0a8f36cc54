#include "model/workloads/starters.h"

#include "model/scenario/laneedits.h"

namespace coalescope {
namespace {

constexpr const char* starterKernel = R"(// launch: grid=1 block=32,32
#define PAD 8

__global__ void transpose(
    float* out, const float* in) {
  __shared__ float tile[32][32 + PAD];
  int x = threadIdx.x, y = threadIdx.y;
  tile[y][x] = in[y * 32 + x];
  __syncthreads();
  out[y * 32 + x] = tile[x][y];
}
)";

} // namespace

Scenario starterScenario()
{
    Scenario scenario;
    scenario.input.pattern.index = "threadIdx.x * stride + offset";
    scenario.input.patternOptions.values = {{"stride", "1"}, {"offset", "1"}};
    return scenario;
}

void startKernel(UserInput& input)
{
    if (input.source.empty())
        input.source = starterKernel;
}

void startTile(UserInput& input)
{
    // These two work on every GPU.
    if (input.tile == TileInput())
        input.tile = {.layout = "(32,32):(32,1)", .uses = {{"store row"}, {"load column"}}};
}

void startLanes(UserInput& input)
{
    if (input.lanes.addresses.empty())
        setLanesActive(input.lanes, 0, laneRun(0, 32), true);
}

} // namespace coalescope
