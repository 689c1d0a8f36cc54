#include "model/memory/elementtype.h"

#include "model/support/error.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <map>

namespace coalescope {
namespace {

std::map<std::string, ElementType, std::less<>> allElementTypes()
{
    std::map<std::string, ElementType, std::less<>> types;
    const auto add = [&](const std::string& name, int bytes, int alignment, int components) {
        types[name] = {name, bytes, alignment, components};
    };
    const auto scalars = [&](int bytes, std::initializer_list<const char*> names) {
        for (const char* name : names)
            add(name, bytes, bytes, 1);
    };
    scalars(1, {"bool", "signed char", "unsigned char", "int8_t", "uint8_t", "__nv_fp8_e4m3", "__nv_fp8_e5m2"});
    scalars(2, {"unsigned short", "int16_t", "uint16_t", "half", "__half", "bfloat16", "nv_bfloat16", "__nv_bfloat16"});
    scalars(4, {"unsigned", "unsigned int", "int32_t", "uint32_t"});
    scalars(8, {"unsigned long", "long long", "unsigned long long", "int64_t", "uint64_t", "size_t"});
    for (const char* name : {"half2", "__half2", "nv_bfloat162", "__nv_bfloat162"})
        add(name, 4, 4, 2);

    scalars(1, {"__nv_fp8_e8m0", "__hip_fp8_e5m2", "__hip_fp8_e4m3_fnuz", "__hip_fp8_e5m2_fnuz"});
    scalars(2, {"__nv_fp8x2_e4m3", "__nv_fp8x2_e5m2", "__nv_fp8x2_e8m0"});
    scalars(4, {"__nv_fp8x4_e4m3", "__nv_fp8x4_e5m2", "__nv_fp8x4_e8m0"});
    scalars(16, {"__int128", "__int128_t", "__uint128_t"});

    for (const auto& [stem, bytes] : std::map<std::string, int>{{"char", 1},
                                                                {"uchar", 1},
                                                                {"short", 2},
                                                                {"ushort", 2},
                                                                {"int", 4},
                                                                {"uint", 4},
                                                                {"float", 4},
                                                                {"long", 8},
                                                                {"ulong", 8},
                                                                {"longlong", 8},
                                                                {"ulonglong", 8},
                                                                {"double", 8}}) {
        add(stem, bytes, bytes, 1);
        for (int count = 1; count <= 4; ++count)
            add(stem + std::to_string(count), count * bytes, count == 3 ? bytes : std::min(count * bytes, 16), count);
        if (bytes == 8) {
            add(stem + "4_16a", 32, 16, 4);
            add(stem + "4_32a", 32, 32, 4);
        }
    }
    // Not in CUDA's headers, but the usual name of the struct behind a 256-bit access.
    add("float8", 32, 32, 8);
    return types;
}

} // namespace

const std::vector<ElementType>& commonElementTypes()
{
    static const std::vector<ElementType> common = [] {
        std::vector<ElementType> types;
        for (const char* name :
             {"char", "short", "half", "uchar3", "float", "int", "half2", "uchar4", "double", "long long", "float2",
              "int2", "float3", "float4", "int4", "double2", "double3", "double4", "double4_32a"})
            types.push_back(elementTypeNamed(name));
        return types;
    }();
    return common;
}

std::optional<ElementType> findElementType(std::string_view name)
{
    static const auto types = allElementTypes();
    const auto found = types.find(trimmed(name));
    return found == types.end() ? std::nullopt : std::optional(found->second);
}

ElementType elementTypeNamed(std::string_view name)
{
    // Triton's and CuTe's names are no words of CUDA, so a kernel stays free to use them for something else.
    static const std::map<std::string_view, std::string_view> otherNames{{"f16", "half"},
                                                                         {"fp16", "half"},
                                                                         {"half_t", "half"},
                                                                         {"bf16", "__nv_bfloat16"},
                                                                         {"bfloat16", "__nv_bfloat16"},
                                                                         {"bfloat16_t", "__nv_bfloat16"},
                                                                         {"f32", "float"},
                                                                         {"fp32", "float"},
                                                                         {"tf32", "float"},
                                                                         {"f64", "double"},
                                                                         {"fp64", "double"},
                                                                         {"fp8", "__nv_fp8_e4m3"},
                                                                         {"f8", "__nv_fp8_e4m3"},
                                                                         {"i8", "char"},
                                                                         {"int8", "char"},
                                                                         {"i16", "short"},
                                                                         {"i32", "int"}};
    const auto other = otherNames.find(trimmed(name));
    if (auto type = findElementType(other == otherNames.end() ? name : other->second))
        return *type;
    throw InputError(
        fmt::format("{} is not an element type; use a scalar or vector type such as char, fp8, half, bf16, float, "
                    "double, float3 or int4",
                    inQuotes(name)));
}

} // namespace coalescope
