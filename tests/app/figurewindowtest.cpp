#include "tests/support/program.h"
#include "tests/support/scenechecks.h"
#include "tests/support/windowdriver.h"
#include "views/widgets/picture/sceneview.h"

#include <QDialog>
#include <QDir>
#include <QLineEdit>
#include <QObject>
#include <QRegularExpression>
#include <QString>
#include <QStringList>
#include <QTemporaryDir>
#include <QTest>

#include <algorithm>

namespace coalescope::test {

/// Figures, as a writer makes them in the window and on the command line.
class FigureWindowTest : public QObject {
    Q_OBJECT

private slots:
    void aClickInThePreviewAddsANoteToTheScenario()
    {
        WindowDriver user({1280, 720});
        user.onDialog([&](QDialog*) {
            auto* preview = user.find<SceneView>("Preview");
            const auto lane = std::ranges::find_if(preview->scene().hotspots, [](const Hotspot& spot) {
                return spot.kind == Hotspot::Kind::Lane && spot.index == 3;
            });
            QTest::mouseClick(preview->viewport(), Qt::LeftButton, {},
                              preview->fromScene(lane->rect.center()).toPoint());
            user.type("Lanes drawn", "0..");
            user.message = user.label("Export note");
            user.type("Lanes drawn", "0..7");
            user.paste("Note text", "the fourth");
            user.message += textOf(preview->scene());
            user.click("Close");
        });
        user.press("Ctrl+E");
        VERIFY_CONTAINS(user.message, "is no range");
        VERIFY_CONTAINS(user.message, "the fourth");
        QVERIFY(user.scenario().framing
                == (Framing{{{parseCalloutTarget("lane:3"), "the fourth"}}, NumberRange{0, 7}}));
        user.press("Ctrl+Z");
        QVERIFY(user.scenario().framing == Framing());
    }

    void theExportMenuWritesAPageWithSliders()
    {
        WindowDriver user;
        user.onFileDialog(user.folder.filePath("figure.html"));
        user.trigger("Web page");
        VERIFY_CONTAINS(fileText(user.folder.filePath("figure.html").toStdString()), "class=\"setting\"");
    }

    void checkTellsAStaleFigure_data()
    {
        QTest::addColumn<QString>("ending");
        for (const char* ending : {"svg", "pdf", "png", "tex", "html"})
            QTest::newRow(ending) << ending;
    }

    void checkTellsAStaleFigure()
    {
        QFETCH(QString, ending);
        const QTemporaryDir folder;
        const QStringList render{"render", "--index", "threadIdx.x", "-o", folder.filePath("figure." + ending)};
        const QStringList check = render + QStringList{"--check"};
        QCOMPARE(runProgram(check).status, 3);
        QVERIFY(QDir(folder.path()).isEmpty());
        QCOMPARE(runProgram(render).status, 0);
        QCOMPARE(runProgram(check).status, 0);
        QCOMPARE(runProgram(check + QStringList{"--arch", "sm_20"}).status, 3);
        QCOMPARE(runProgram(check).status, 0);
    }

    void panesShowTheFirstOnesWorstAccessAndTheirOwnValues()
    {
        const QTemporaryDir folder;
        const QString path = folder.filePath("panes.svg");
        QStringList words
            = QString("render --example transpose-tiled --and --example transpose-padded --note bank:0=Here -o")
                  .split(' ');
        QCOMPARE(runProgram(words << path).status, 0);
        const std::string svg = fileText(path.toStdString());
        for (const char* text : {"32 wavefronts", "(b) · PAD = 1 · Load tile[x][y]", "Note on bank 0@2"})
            VERIFY_CONTAINS(svg, text);
    }

    void panesHaveTheirOwnInputsAndTitles()
    {
        const QTemporaryDir folder;
        const QString path = folder.filePath("panes.svg");
        const QStringList panes{"render",
                                "--index",
                                "threadIdx.x * s",
                                "--space",
                                "shared",
                                "--set",
                                "s=32",
                                "--label",
                                "Plain",
                                "--and",
                                "--set",
                                "s=33",
                                "--label",
                                "Padded",
                                "--and",
                                "--index",
                                "threadIdx.x * s / 16",
                                "--label",
                                "Other",
                                "--palette",
                                "colourblind",
                                "-o",
                                path};
        QCOMPARE(runProgram(panes).status, 0);
        const QString svg = asQString(fileText(path.toStdString()));
        QVERIFY(svg.contains(QRegularExpression(
            R"(>32 wavefronts ·.*>Plain · [^<]*s = 32<.*>1 wavefront ·.*>Padded · [^<]*s = 33<.*>2 wavefronts ·.*>Other)",
            QRegularExpression::DotMatchesEverythingOption)));
        QCOMPARE(svg.count("One row per wavefront"), 1);
        // The figure carries all that it takes to draw it again.
        QCOMPARE(runProgram({"render", path, "--palette", "colourblind", "--check", "-o", path}).status, 0);

        VERIFY_CONTAINS(runProgram(panes + QStringList{"--note", "lane:40=no"}).errors, "does not show lane:40");
        VERIFY_CONTAINS(runProgram(panes + QStringList{"--and", "--and"}).errors, "at most 4 panes");
        QCOMPARE(runProgram(panes + QStringList{"--size", "20mm"}).status, 2);
        QCOMPARE(runProgram(panes + QStringList{"--vary", "s=1..2"}).status, 2);
    }
};

COALESCOPE_SUITE(FigureWindowTest)

} // namespace coalescope::test

#include "figurewindowtest.moc"
