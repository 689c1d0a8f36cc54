#include "model/frontends/cuda/preprocess/includes.h"

#include "model/support/paths.h"
#include "model/text/encoding.h"
#include "model/text/wording.h"
#include "model/text/words.h"

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace coalescope::cuda {

std::optional<Include> includeNamedBy(std::string_view text)
{
    text = trimmed(text);
    const bool isQuoted = text.starts_with('"');
    const std::size_t end = text.find(isQuoted ? '"' : '>', 1);
    if ((!isQuoted && !text.starts_with('<')) || end == std::string_view::npos || end == 1)
        return std::nullopt;
    std::string name(text.substr(1, end - 1));
    std::replace(name.begin(), name.end(), '\\', '/');
    return Include{std::move(name), isQuoted};
}

std::vector<Include> includesOf(std::string_view source)
{
    constexpr std::string_view word = "include";
    std::vector<Include> includes;
    while (!source.empty()) {
        const std::size_t end = std::min(source.find('\n'), source.size() - 1);
        const std::string_view line = trimmed(source.substr(0, end + 1));
        source.remove_prefix(end + 1);
        const std::string_view directive = line.starts_with('#') ? trimmed(line.substr(1)) : "";
        if (auto include = directive.starts_with(word) ? includeNamedBy(directive.substr(word.size())) : std::nullopt)
            includes.push_back(std::move(*include));
    }
    return includes;
}

bool isOfToolkit(std::string_view name)
{
    const std::size_t slash = name.find('/');
    if (slash != std::string_view::npos)
        return isOneOf(name.substr(0, slash), "cuda hip cub thrust cute cutlass cooperative_groups torch ATen c10");
    return isOneOf(name,
                   "cuda.h cuda_runtime.h cuda_runtime_api.h cuda_fp16.h cuda_bf16.h cuda_fp8.h cuda_pipeline.h mma.h "
                   "cooperative_groups.h device_launch_parameters.h device_functions.h vector_types.h cublas_v2.h "
                   "cublas.h curand.h curand_kernel.h cufft.h cusparse.h cudnn.h nccl.h stdio.h stdlib.h math.h");
}

std::string keyBeside(std::string_view includer, std::string_view name)
{
    return pathText(normalPath(nativePath(validUtf8(includer)).parent_path() / nativePath(validUtf8(name))));
}

} // namespace coalescope::cuda
