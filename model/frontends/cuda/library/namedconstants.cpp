#include "model/frontends/cuda/library/namedconstants.h"

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>

namespace coalescope::cuda {

namespace {

struct NamedConstant {
    std::string_view names;
    Scalar type;
    std::int64_t integer = 0;
    double real = 0;
};

constexpr std::array namedConstants{
    NamedConstant{"true", Scalar::Bool, 1},
    NamedConstant{"false", Scalar::Bool, 0},
    NamedConstant{"mem_row_major", Scalar::I32, 0},
    NamedConstant{"mem_col_major", Scalar::I32, 1},
    NamedConstant{"CHAR_BIT", Scalar::I32, 8},
    NamedConstant{"UCHAR_MAX UINT8_MAX", Scalar::I32, UINT8_MAX},
    NamedConstant{"SHRT_MAX INT16_MAX", Scalar::I32, INT16_MAX},
    NamedConstant{"USHRT_MAX UINT16_MAX", Scalar::I32, UINT16_MAX},
    NamedConstant{"INT_MAX INT32_MAX RAND_MAX", Scalar::I32, INT32_MAX},
    NamedConstant{"INT_MIN INT32_MIN", Scalar::I32, INT32_MIN},
    NamedConstant{"UINT_MAX UINT32_MAX", Scalar::U32, UINT32_MAX},
    NamedConstant{"LONG_MAX LLONG_MAX INT64_MAX", Scalar::I64, INT64_MAX},
    NamedConstant{"LONG_MIN LLONG_MIN INT64_MIN", Scalar::I64, INT64_MIN},
    NamedConstant{"ULONG_MAX ULLONG_MAX UINT64_MAX SIZE_MAX", Scalar::U64, -1},
    NamedConstant{"INFINITY HUGE_VALF CUDART_INF_F", Scalar::F32, 0, std::numeric_limits<double>::infinity()},
    NamedConstant{"NAN CUDART_NAN_F", Scalar::F32, 0, std::numeric_limits<double>::quiet_NaN()},
    NamedConstant{"FLT_MAX", Scalar::F32, 0, std::numeric_limits<float>::max()},
    NamedConstant{"FLT_MIN", Scalar::F32, 0, std::numeric_limits<float>::min()},
    NamedConstant{"FLT_EPSILON", Scalar::F32, 0, std::numeric_limits<float>::epsilon()},
    NamedConstant{"DBL_MAX", Scalar::F64, 0, std::numeric_limits<double>::max()},
    NamedConstant{"M_PI CUDART_PI", Scalar::F64, 0, 3.141592653589793},
    NamedConstant{"CUDART_PI_F", Scalar::F32, 0, 3.141592653589793},
    NamedConstant{"M_SQRT2", Scalar::F64, 0, 1.4142135623730951},
    NamedConstant{"M_SQRT1_2", Scalar::F64, 0, 0.7071067811865476},
    NamedConstant{"M_2_SQRTPI", Scalar::F64, 0, 1.1283791670955126},
    NamedConstant{"M_LOG2E", Scalar::F64, 0, 1.4426950408889634},
};

} // namespace

std::optional<Literal> constantNamed(std::string_view name)
{
    for (const NamedConstant& known : namedConstants) {
        if (isOneOf(name, known.names))
            return Literal{known.type, isFloat(known.type) ? floatBits(known.type, known.real) : known.integer};
    }
    return std::nullopt;
}

} // namespace coalescope::cuda
