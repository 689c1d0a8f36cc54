#include "model/frontends/cuda/compile.h"
#include "model/program/run/launch.h"
#include "tests/model/trace/traces.h"

#ifdef __GLIBC__
#include <pthread.h>
#endif

namespace coalescope::test {

/// A std::thread has a stack of 512 KiB on macOS. Here the model's workers get half of that, and the deepest input.
class WorkerStackTest : public QObject {
    Q_OBJECT

    static std::string nested(const char* open, const char* middle, const char* close, int depth)
    {
        return (QByteArray(open).repeated(depth) + middle + QByteArray(close).repeated(depth)).toStdString();
    }

    void swapDefaultStack()
    {
#ifdef __GLIBC__
        pthread_attr_t attributes;
        pthread_getattr_default_np(&attributes);
        const std::size_t wanted = m_otherStack;
        pthread_attr_getstacksize(&attributes, &m_otherStack);
        pthread_attr_setstacksize(&attributes, wanted);
        QCOMPARE(pthread_setattr_default_np(&attributes), 0);
        pthread_attr_destroy(&attributes);
#endif
    }

    std::size_t m_otherStack = std::size_t{256} << 10;

private slots:
    void init() { swapDefaultStack(); }
    void cleanup() { swapDefaultStack(); }

    void aDeepKernelIsCounted()
    {
        const std::string body = "a[" + nested("(t * ", "at[blockIdx.x]", ")", 60) + "] = 0;";
        const Kernel kernel
            = compileKernel("__global__ void k(char* a, int* at) { int t = threadIdx.x; "
                                + nested("if (t < 99) {", body.c_str(), "}", 60) + "}",
                            {.grid = Dim3{2000}, .contents = {{"at", {.formula = nested("(i ^ ", "1", ")", 100)}}}},
                            architectureNamed("sm_90"));
        QCOMPARE(countLaunch(kernel).sites.back().counts.requests, 2000U);
    }

    void aDeepRequestFileIsCounted()
    {
        const std::string line = requestLine(globalLoad + ", \"note\": " + nested("{\"a\": ", "0", "}", 63), 0, 4);
        const Input input = Input::fromBytes(QByteArray(line.c_str()).repeated(2000).toStdString());
        QCOMPARE(analyseTrace(input, architectureNamed("sm_90"), {.threads = 4}).totals.sum().sectors, 8000U);
    }
};

COALESCOPE_SUITE(WorkerStackTest)

} // namespace coalescope::test

#include "workerstacktest.moc"
