#include "model/frontends/layout/readlayout.h"
#include "model/frontends/layout/writelayout.h"
#include "model/json/jsonfield.h"
#include "tests/support/suites.h"

#include <QByteArray>
#include <QCryptographicHash>
#include <QObject>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstdint>
#include <random>
#include <string>
#include <tuple>
#include <vector>

namespace coalescope::test {

class NotationTest : public QObject {
    Q_OBJECT

    static std::string digestOf(const Layout& layout)
    {
        std::vector<std::int64_t> numbers = layout.tile ? layout.tile->offsets() : std::vector<std::int64_t>();
        for (int warp = 0; layout.threads && warp < layout.threads->warps(); ++warp) {
            for (int lane = 0; lane < layout.threads->lanes(); ++lane) {
                for (int reg = 0; reg < layout.threads->registers(); ++reg)
                    std::ranges::copy(layout.threads->elementOf(warp, lane, reg), std::back_inserter(numbers));
            }
        }
        const std::string text = fmt::format("{},", fmt::join(numbers, ","));
        return QCryptographicHash::hash(QByteArray::fromStdString(text), QCryptographicHash::Sha1)
            .toHex()
            .left(12)
            .toStdString();
    }

    static TileLayout halves(const std::string& text, const Extents& shape = {})
    {
        return readLayout(text, {2, shape}).tile.value();
    }

    static WrittenLayout written(const std::string& text, std::size_t notation)
    {
        return layoutNotations()[notation].write(halves(text), elementTypeNamed("half"));
    }

private slots:
    void everyLayoutIsAsItsLibraryHasIt()
    {
        const Json vectors = parseJson(fileText(sourcePath("tests/data/layouts/vectors.json")));
        QCOMPARE(vectors.size(), 432U);
        for (const Json& vector : vectors) {
            const LayoutContext context{elementTypeNamed(vector["type"].get<std::string>()).bytes,
                                        vector.value("shape", Extents()), vector.value("base", 0)};
            const std::string text = vector["text"];
            QVERIFY2(digestOf(readLayout(text, context)) == vector["sha1"].get<std::string>(), text.c_str());
        }
    }

    void textAsPeoplePasteItReadsAlike()
    {
        const TileLayout expected = halves("Sw<3,3,3> o (16,64):(64,1)");
        for (const char* text :
             {"S<3,4,3> o smem_ptr[16b](unset) o (16,64):(64,1)", "sA: Sw<3,3,3> o _0 o (_16,_64):(_64,_1)",
              "`Sw<3,3,3> ∘ (16, 64) : (64, 1)`",
              ("static constexpr int kK = 64; // halves\r\nusing Atom = decltype(composition(Swizzle<3,3,3>{},\n "
               "Layout<Shape<_8, Int<kK>>, Stride<Int<kK>, _1>>{}));\nusing L = decltype(tile_to_shape(Atom{}, "
               "Shape<Int<kK / 4>, Int<kK>>{}));"),
              "cute.make_composed_layout(cute.make_swizzle(3, 3, 3), 0, cute.make_layout((16, 64), stride=(64, 1)))",
              ("#shared = #ttg.swizzled_shared<{vec = 8, perPhase = 1, maxPhase = 8, order = [1, 0]}>\n#smem = "
               "#ttg.shared_memory\n!ttg.memdesc<16x64xf16, #shared, #smem, mutable>"),
              "TMA 128B", "tma:128", "SWIZZLE_128B", "128B"})
            QVERIFY2(isSameMap(halves(text, {16, 64}), expected), text);
    }

    void aMalformedLayoutGetsItsPlaceAndCause()
    {
        const std::vector<std::tuple<std::string, int, const char*>> cases{
            {"(8,64):(64,1", 13, "expected"},
            {"(8,64):(64,1,2)", 7, "2 parts where the stride has 3"},
            {"(8,0):(1,8)", 6, "at least 1"},
            {"Sw<3,3,2> o (8,64):(64,1)", 1, "at least its B"},
            {"Sw<3,3,3>", 1, "needs a layout"},
            {"Layout<Shape<Int<kM>,_8>>", 18, "kM is not defined"},
            {"(8,?):(1,8)", 4, "run time"},
            {"zipped_divide(8:1, 2)", 1, "print"},
            {"(2048,1024):(1,2048)", 1, "at most 1,048,576"},
            {"Sw<1,0,3> o smem_ptr[16b](unset) o 64:1", 1, "tear apart"},
            {std::string(40, '(') + "1", 33, "nested deeper"},
            {"#ttg.swizzled_shared<{vec = 3, perPhase = 1, maxPhase = 1, order = [1, 0]}>", 29, "power of two"},
            {"#ttg.slice<{dim = 0, parent = #mma}>", 32, "short name"},
            {"#ttg.blocked<{order = [0, 0]}>", 23, "each of"},
            {"#ttg.nvmma_shared<{swizzlingByteWidth = 64, fp4Padded = true}>", 57, "4-bit"},
            {"SWIZZLE_32B", 1, "wider than this swizzle"}};
        for (const auto& [text, column, cause] : cases) {
            const QString message = refusal([&typed = text] { readLayout(typed, {2, {16, 64}}); });
            VERIFY_CONTAINS(message, cause);
            VERIFY_CONTAINS(message, QStringLiteral("line 1, column %1:").arg(column));
        }
    }

    void theUnitOfASwizzleIsSaid()
    {
        VERIFY_CONTAINS(swizzleUnitText(halves("Sw<3,3,3> o 512:1"), 2), "acts on elements. On bytes it is Sw<3,4,3>");
        VERIFY_CONTAINS(swizzleUnitText(halves("128B", {8, 64}), 2),
                        "acts on bytes, as Sw<3,4,3>. On elements it is Sw<3,3,3>");
    }

    void aNotationIsWrittenOnlyWhereItCanSayTheSame()
    {
        VERIFY_CONTAINS(written("Sw<2,3,3> o (32,32):(32,1)", 2).code,
                        "vec = 8, perPhase = 2, maxPhase = 4, order = [1, 0]");
        QCOMPARE(written("Sw<2,3,3> o (32,32):(32,1)", 3).code, "CU_TENSOR_MAP_SWIZZLE_64B");
        // TMA's 64B mode needs rows of 64 bytes, and it never pads.
        QVERIFY(written("Sw<2,3,3> o (64,64):(64,1)", 3).code.empty() && written("(64,64):(72,1)", 3).code.empty());
        VERIFY_CONTAINS(written("Sw<3,3,3> o (64,64):(72,1)", 2).refusal, "cannot state");
    }

    void whatIsWrittenReadsBack()
    {
        std::mt19937 random(7);
        const auto pick = [&](int count) { return static_cast<int>(random() % static_cast<unsigned>(count)); };
        for (int round = 0; round < 200; ++round) {
            PlainLayout plain{4 << pick(4), 8 << pick(4), pick(3) == 0, pick(2) ? 0 : pick(9)};
            for (int count = pick(3); count > 0; --count)
                plain.swizzles.push_back({1 + pick(3), pick(4), 3 + pick(3)});
            const TileLayout layout = plain.layout();
            const std::string printed = printedLayout(layout);
            QVERIFY2(isSameMap(halves(printed), layout) && isSameMap(halves(written(printed, 1).code), layout),
                     printed.c_str());
            const std::vector<std::int64_t> offsets = layout.offsets();
            QVERIFY2(*std::ranges::max_element(offsets) < layout.footprint(), printed.c_str());
        }
    }
};

COALESCOPE_SUITE(NotationTest)

} // namespace coalescope::test

#include "notationtest.moc"
