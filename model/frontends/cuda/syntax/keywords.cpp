#include "model/frontends/cuda/syntax/keywords.h"

#include "model/memory/elementtype.h"
#include "model/text/words.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <utility>

namespace coalescope::cuda {

namespace {

struct SpecifierWords {
    std::string_view words;
    std::uint32_t flags;
};

constexpr std::array specifierWords{
    SpecifierWords{"const", Const},
    SpecifierWords{"constexpr", Const | Constexpr},
    SpecifierWords{"consteval", Constexpr},
    SpecifierWords{"volatile", Volatile},
    SpecifierWords{"static friend", Static},
    SpecifierWords{"extern", Extern},
    SpecifierWords{"typedef", Typedef},
    SpecifierWords{"__global__", GlobalSpace},
    SpecifierWords{"__device__ __managed__", DeviceSpace},
    SpecifierWords{"__shared__", SharedSpace},
    SpecifierWords{"__constant__", ConstantSpace},
    SpecifierWords{"__restrict__ __restrict restrict", Restrict},
    SpecifierWords{"explicit", Explicit},
    SpecifierWords{"virtual", Virtual},
    SpecifierWords{"__host__ inline __inline__ __inline __forceinline__ __noinline__", 0},
    SpecifierWords{"register mutable typename __grid_constant__ thread_local __extension__", 0},
};

constexpr std::array<std::pair<Scalar, std::string_view>, 11> scalarNames{{
    {Scalar::Bool, "bool"},
    {Scalar::I8, "char int8_t"},
    {Scalar::U8, "uchar uint8_t"},
    {Scalar::I16, "short int16_t"},
    {Scalar::U16, "ushort uint16_t"},
    {Scalar::I32, "int int32_t cudaError_t"},
    {Scalar::U32, "uint uint32_t unsigned"},
    {Scalar::I64, "long longlong int64_t ptrdiff_t intptr_t ssize_t clock_t"},
    {Scalar::U64, "ulong ulonglong uint64_t size_t uintptr_t"},
    {Scalar::F32, "float"},
    {Scalar::F64, "double"},
}};

constexpr std::array<std::pair<std::string_view, std::string_view>, 9> otherNames{{
    {"half", "__half __nv_half _Float16 __fp16 Half half_t"},
    {"half2", "__half2"},
    {"nv_bfloat16", "bfloat16 __nv_bfloat16 __hip_bfloat16 hip_bfloat16 BFloat16 bfloat16_t"},
    {"nv_bfloat162", "__nv_bfloat162 __hip_bfloat162"},
    {"__nv_fp8_e4m3", "__nv_fp8_storage_t __hip_fp8_e4m3"},
    {"float2", "cuFloatComplex cuComplex cufftComplex hipFloatComplex hipComplex"},
    {"double2", "cuDoubleComplex cufftDoubleComplex hipDoubleComplex"},
    {"float", "cufftReal"},
    {"double", "cufftDoubleReal"},
}};

std::unordered_map<std::string_view, std::uint32_t> specifiersByWord()
{
    std::unordered_map<std::string_view, std::uint32_t> flagsByWord;
    for (const auto& [words, flags] : specifierWords) {
        for (std::string_view word : wordsOf(words))
            flagsByWord[word] = flags;
    }
    return flagsByWord;
}

} // namespace

std::optional<std::uint32_t> specifierFlags(std::string_view word)
{
    static const auto flagsByWord = specifiersByWord();
    const auto found = flagsByWord.find(word);
    return found == flagsByWord.end() ? std::nullopt : std::optional(found->second);
}

bool isSpecifier(std::string_view word)
{
    return specifierFlags(word) || isOneOf(word, "struct class union enum decltype") || isOneOf(word, alignmentWords)
        || isOneOf(word, attributeWords);
}

bool isTypeWord(std::string_view word)
{
    return isOneOf(word, "int float unsigned void char double long short signed bool auto");
}

bool isBuiltInTypeName(std::string_view name)
{
    // Most names in a kernel are a letter or two, and no type is.
    return name.size() > 2
        && (findElementType(usualTypeName(name)) || scalarNamed(name)
            || isOneOf(name, "dim3 thread_block thread_group grid_group"));
}

std::optional<Scalar> scalarNamed(std::string_view name)
{
    for (const auto& [scalar, names] : scalarNames) {
        if (isOneOf(name, names))
            return scalar;
    }
    return std::nullopt;
}

std::string_view usualTypeName(std::string_view name)
{
    for (const auto& [usual, others] : otherNames) {
        if (isOneOf(name, others))
            return usual;
    }
    return name;
}

} // namespace coalescope::cuda
