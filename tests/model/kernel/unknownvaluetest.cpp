#include "tests/model/kernel/kernels.h"

#include <set>

namespace coalescope::test {

class UnknownValueTest : public QObject {
    Q_OBJECT

    static Counted withContents(const std::string& body, const ArrayContents& contents)
    {
        return Counted(oneWarpKernel(body), {.contents = {{"idx", contents}}});
    }

    static std::int64_t lastIndex(const Counted& counted, int lane)
    {
        return offsetOf(counted.kernel, requestsOfWarp(counted.kernel).back(), lane);
    }

private slots:
    void dataThatReachesNoAccessIsHarmless()
    {
        const Counted counted(
            oneWarpKernel("float v = x[t]; int best = 0; if (v < 0) v = 0; while (v > 1) { v /= 2; ++best; }"
                          "switch (best) { case 1: v = 2; } out[t] = v > 3 ? best : idx[0] * 0 + 1;"));
        VERIFY_CONTAINS(counted.warnings(), "so idx[0] is not counted");
        QCOMPARE(counted.total(Space::Global, Operation::Store).requests, 1U);
        const Counted plain(
            oneWarpKernel("float v = x[t]; if (v < 0) v = 0; if (t > 99 && v > 1) return; out[t] = v;"));
        QCOMPARE(plain.warnings(), "");
    }

    void anUnknownAddressNamesItsLineAndArray()
    {
        const Counted counted(oneWarpKernel("int j = idx[t] + 1;\nout[j] = 1;\nx[t] = 0;"));
        QCOMPARE(counted.warnings(),
                 "inexact line 5, column 1: the address of out[j] depends on a value loaded from idx (line 4), so it "
                 "is not counted; give contents to idx\n");
        QCOMPARE(counted.total(Space::Global, Operation::Store).requests, 1U);
        QVERIFY(counted.kernel.arrays[2].steersAccesses);
        QVERIFY(!counted.kernel.arrays[1].steersAccesses);
    }

    void aBranchOnUnknownDataIsNeverSilent()
    {
        for (const char* body :
             {"if (x[t] > 0) out[t] = 1;", "if (x[t] > 0) return; out[t] = 1;",
              "int j = t; if (x[t] > 0) j = 0; out[j] = 1;",
              "for (int i = 0; i < n; ++i) { out[i] = 1; if (x[t] > 0) break; }",
              "int i = 0; while (x[0] > i) ++i; out[i] = 1;", "int a[2] = {}; a[(int)x[t]] = 1; out[a[0]] = 1;",
              "out[x[t] > 0 ? 8 / t : 0] = 1;", "if (__half2float(((half*)x)[t]) > 0) out[t] = 1;",
              "int j = 0; for (int i = 0; i < n; ++i) { if (x[i] > 0) continue; ++j; } out[j] = 1;",
              "out[__ballot_sync(~0u, x[t] > 0)] = 1;"}) {
            const Counted counted(oneWarpKernel(body));
            QVERIFY2(counted.warnings().contains("inexact") && counted.warnings().contains("loaded from x"), body);
            QVERIFY2(counted.kernel.arrays[1].steersAccesses, body);
        }
        VERIFY_CONTAINS(Counted(oneWarpKernel("int j; if (t) j = 1; out[j] = 1;")).warnings(),
                        "j, which has no value yet");
    }

    void lanesThatDoNotDependOnItStayKnown()
    {
        const Counted counted(oneWarpKernel("int j = t < 8 ? idx[t] : t; if (t >= 8) out[j] = 1;"));
        QCOMPARE(counted.warnings(), "");
        const Counted rejoined(
            oneWarpKernel("for (int i = 0; i < n; ++i) { if (x[i] > 0) continue; x[t] = 1; } out[t] = 1;"));
        QCOMPARE(requestsOfWarp(rejoined.kernel).back().request.mask, laneRun(0, 32));
    }

    void contentsMakeLoadsKnown()
    {
        const Counted formula = withContents("out[idx[idx[t]]] = 1;", {.formula = "i * 3 % n + 10"});
        QCOMPARE(formula.warnings(), "");
        QVERIFY(formula.kernel.arrays[2].steersAccesses);
        QCOMPARE(lastIndex(formula, 4), 11);
        QCOMPARE(lastIndex(withContents("out[((int2*)idx)[t].y] = 1;", {.formula = "i"}), 4), 9);
        QCOMPARE(lastIndex(withContents("out[((char*)idx)[t]] = 1;", {.formula = "0x0201 + i"}), 4), 2);

        const ArrayContents list{.kind = ArrayContents::Kind::List, .values = {7, 8, 9}};
        QCOMPARE(lastIndex(withContents("if (t < 3) out[idx[t]] = 1;", list), 2), 9);
        VERIFY_CONTAINS(withContents("if (t < 4) out[idx[t]] = 1;", list).warnings(), "inexact");
        VERIFY_CONTAINS(refusal([] { withContents("out[idx[t]] = 1;", {.formula = "i +"}); }), "contents of idx:1:4");
    }

    void randomContentsCoverTheirRange()
    {
        const auto drawn = [](std::uint64_t seed) {
            const Counted counted = withContents(
                "out[idx[t]] = 1;", {.kind = ArrayContents::Kind::Random, .seed = seed, .low = -1, .high = 1});
            std::vector<std::int64_t> values(32);
            for (int lane = 0; lane < 32; ++lane)
                values[lane] = lastIndex(counted, lane);
            return values;
        };
        const auto values = drawn(1);
        QVERIFY((std::set(values.begin(), values.end()) == std::set<std::int64_t>{-1, 0, 1}));
        QVERIFY(drawn(1) == values && drawn(2) != values);
    }

    void aStoreEndsTheContents()
    {
        const auto warnings = [](const std::string& body) {
            return withContents("int* p = (int*)idx; " + body, {.formula = "i"}).warnings();
        };
        QCOMPARE(warnings("out[p[t]] = 1; p[t] = 0;"), "");
        VERIFY_CONTAINS(warnings("if (t == 99) p[0] = 0; out[p[t]] = 1;"), "after a store to idx ended its contents");
        for (const std::string trips : {"2", "n"}) {
            const QString again = warnings("for (int i = 0; i < " + trips + "; ++i) { out[p[t]] = 1; p[t] = 0; }");
            VERIFY_CONTAINS(again, "after a store to idx ended its contents");
            QVERIFY(!again.contains("give contents"));
        }
        QCOMPARE(warnings("for (int i = 4; i < n; ++i) { out[p[t]] = 1; p[t] = 0; }"), "");
        VERIFY_CONTAINS(warnings("for (int i = 3; i < n; ++i) { out[p[t]] = 1; p[t] = 0; }"), "inexact");
    }
};

COALESCOPE_SUITE(UnknownValueTest)

} // namespace coalescope::test

#include "unknownvaluetest.moc"
