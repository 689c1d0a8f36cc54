// A whole program, whose host code uses much that the kernel language lacks.
#include <iostream>
#include <vector>
#define EDGE 32
#define CHECK(call) do { if ((call) != cudaSuccess) throw std::runtime_error(#call); } while (0)
using namespace std::chrono;

template <typename... Parts>
void say(Parts&&... parts) { (std::cout << ... << parts) << std::endl; }

class Stopwatch {
public:
  Stopwatch() : m_start(steady_clock::now()) {}
  ~Stopwatch() { say("took ", duration<double>(steady_clock::now() - m_start).count()); }
private:
  time_point<steady_clock> m_start;
};

extern "C" __global__ void clear(float* values) { values[blockIdx.x] = 0; }
__global__ void mirror(float*, const float*, int);

static int blocksFor(int size) { return (size + EDGE - 1) / EDGE; }

void run(float* to, const float* from, int columns, int rows) {
  const dim3 threads(EDGE, EDGE / 2);
  for (int repeat = 0; repeat < 100; ++repeat)
    mirror<<<dim3(blocksFor(columns), blocksFor(rows)), threads, 0, cudaStreamDefault>>>(to + 1, from, columns);
}

int main(int argc, char** argv) {
  int across = 256, down = 128;
  if (argc > 1) across = std::stoi(argv[1]);
  std::vector<std::pair<int, float>> expected{{1, 2.f}};
  auto [index, value] = expected.front();
  float *host = new float[across * down], *from = nullptr, *to = nullptr;
  for (int i = 0; i < across * down; i++) host[i] = i;
  CHECK(cudaMalloc(&from, across * down * sizeof(float)));
  CHECK(cudaMalloc((void**)&to, (across * down + 1) * sizeof(float)));
  if (across % EDGE) goto done;
  try {
    Stopwatch watch;
    run(to, from, across, down);
  } catch (const std::exception& error) {
    say(error.what());
  }
done:
  delete[] host;
}

__global__ void __launch_bounds__(512) mirror(float* __restrict__ to, const float* __restrict__ from, int width) {
  const int x = blockIdx.x * EDGE + threadIdx.x;
  for (int y = blockIdx.y * EDGE + threadIdx.y; y < (blockIdx.y + 1) * EDGE; y += blockDim.y)
    to[y * width + x] = from[y * width + width - 1 - x];
}
