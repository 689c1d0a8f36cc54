// Times edit → analysed → painted for the whole window at 1440 × 900, as a ratio to a 60 Hz frame, and the processor
// time of an idle window. Run it on a display, or with QT_QPA_PLATFORM=offscreen.
#include "app/window/shell/mainwindow.h"
#include "app/window/shell/themechoice.h"
#include "app/window/stage/stage.h"
#include "model/inputs/tile/tileedits.h"
#include "model/lessons/course.h"
#include "views/widgets/inputs/parametersliders.h"
#include "views/widgets/picture/transport.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QTest>
#include <QTimer>

#include <fmt/format.h>

#include <ctime>
#include <functional>

int main(int argc, char** argv)
{
    using namespace coalescope;
    constexpr double frameMilliseconds = 1000.0 / 60;
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("Coalescope benchmark");
    applyChosenTheme();
    MainWindow window;
    window.resize(1440, 900);
    window.show();
    Workspace& workspace = window.workspace();

    const std::vector<std::pair<const char*, Pattern>> cases{
        {"sm_90", {.index = "threadIdx.x + k"}},
        {"sm_10", {.type = "char", .index = "threadIdx.x * 19 + k"}},
        {"gfx906", {.index = "threadIdx.x * 2 + k % 2"}},
        {"gfx942", {.type = "char", .index = "threadIdx.x * threadIdx.x * 977 + k"}},
        {"gfx942", {.space = Space::Local, .type = "float4", .index = "threadIdx.x + k"}},
        {"gfx950", {.space = Space::Shared, .index = "threadIdx.x * 64 + k"}},
        {"gfx950", {.space = Space::Shared, .type = "float4", .index = "threadIdx.x * threadIdx.x + k"}},
    };
    const auto report = [&](const std::string& name, const std::function<void(int)>& act) {
        std::vector<double> times;
        for (int value = 1; value <= 41; ++value) {
            QTest::qWait(80);
            QElapsedTimer clock;
            clock.start();
            act(value);
            do
                QApplication::processEvents();
            while (!workspace.evaluator.current() || !window.stage().drawnArrays());
            QApplication::sendPostedEvents();
            times.push_back(static_cast<double>(clock.nsecsElapsed()) / 1e6);
        }
        std::sort(times.begin(), times.end());
        const double median = times[times.size() / 2];
        fmt::print("{:5.2f} of a frame ({:4.1f} ms)  {}\n", median / frameMilliseconds, median, name);
    };

    for (const auto& [gpu, pattern] : cases) {
        workspace.document.reset({.gpu = {gpu}, .input = {.pattern = pattern}});
        report(fmt::format("{} {} {} [{}]", gpu, nameOf(pattern.space), pattern.type, pattern.index),
               [&](int value) { workspace.document.apply(parameterEdit("k", std::to_string(value))); });
    }

    for (const char* example : {"product-naive", "product-tiled"}) {
        for (const auto& [gpu, size] : {std::pair("classroom", 16), {"sm_90", 4096}}) {
            Scenario scenario = exampleNamed(example);
            scenario.gpu = {gpu};
            scenario.input.kernelOptions.grid
                = Dim3{static_cast<std::uint32_t>(size / 8), static_cast<std::uint32_t>(size / 8)};
            workspace.document.reset(scenario);
            const std::string name = fmt::format("launch view, {} on {}, n = {}", example, gpu, size);
            report(name + ": an edit", [&, n = size](int value) {
                workspace.document.apply(parameterEdit("n", std::to_string(n + value % 2 * 8)));
            });
            report(name + ": a step", [&](int value) { window.stage().transport().seek(value % 30); });
        }
    }
    workspace.document.reset({.input = {.kind = InputKind::Tile,
                                        .tile = {.layout = "(128,64):(64,1)",
                                                 .type = "half",
                                                 .uses = {{"store(lane/8, lane%8*8):16"}, {"ldmatrix.x4"}}}}});
    report("a tile of 128 × 64 halves: a slider", [&](int value) {
        workspace.document.apply({"Slide", [&](Scenario& scenario) {
                                      changePlainly(scenario.input.tile, [&](PlainLayout& plain) {
                                          plain.swizzles = {{1 + value % 3, 3, 3}};
                                      });
                                  }});
    });
    QTest::qWait(500);
    const std::clock_t before = std::clock();
    QTimer::singleShot(3000, [] { QCoreApplication::exit(); });
    QApplication::exec();
    fmt::print("idle for 3 s: {:.1f} ms of processor time\n",
               static_cast<double>(std::clock() - before) * 1000 / CLOCKS_PER_SEC);
}
