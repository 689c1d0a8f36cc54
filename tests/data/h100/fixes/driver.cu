// Launches KERNEL of the file SOURCE once.
// Usage: driver GRID BLOCK SHARED_BYTES ARGUMENT...
// An argument is an integer, or FILE+OFFSET for a pointer into a copy of that file, which is written back afterwards.
#include <cstdio>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

#include SOURCE

int main(int count, char** words) {
  dim3 grid, block;
  std::sscanf(words[1], "%u,%u", &grid.x, &grid.y);
  std::sscanf(words[2], "%u,%u", &block.x, &block.y);
  std::vector<long long> values(count);
  std::vector<void*> arguments, buffers(count);
  std::vector<std::string> paths(count), contents(count);
  for (int i = 4; i < count; ++i) {
    const std::string word = words[i];
    const size_t plus = word.rfind('+');
    values[i] = std::stoll(word.substr(plus + 1));
    arguments.push_back(&values[i]);
    if (plus == std::string::npos) continue;
    paths[i] = word.substr(0, plus);
    std::ifstream file(paths[i], std::ios::binary);
    contents[i].assign(std::istreambuf_iterator<char>(file), {});
    cudaMalloc(&buffers[i], contents[i].size());
    cudaMemcpy(buffers[i], contents[i].data(), contents[i].size(), cudaMemcpyHostToDevice);
    values[i] += reinterpret_cast<long long>(buffers[i]);
  }
  cudaLaunchKernel(reinterpret_cast<void*>(KERNEL), grid, block, arguments.data(), std::stoi(words[3]));
  cudaDeviceSynchronize();
  for (int i = 4; i < count; ++i) {
    if (!buffers[i]) continue;
    cudaMemcpy(contents[i].data(), buffers[i], contents[i].size(), cudaMemcpyDeviceToHost);
    std::ofstream(paths[i], std::ios::binary) << contents[i];
  }
  const cudaError_t error = cudaGetLastError();
  if (error) std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
  return error;
}
