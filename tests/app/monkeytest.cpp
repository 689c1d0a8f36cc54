#include "app/session/files/filecontroller.h"
#include "app/window/stage/stage.h"
#include "tests/support/scenarios.h"
#include "tests/support/windowdriver.h"
#include "views/charts/chart.h"
#include "views/widgets/picture/sceneview.h"

#include <QtWidgets>

#include <random>
#include <set>

namespace coalescope::test {

/// Works whatever controls are in view at random, without waiting for background work.
class Monkey {
public:
    Monkey(WindowDriver& user, unsigned seed)
        : m_user(user)
        , m_random(seed)
    {
        m_files = QDir(asQString(sourcePath("tests/data/h100/kernels"))).entryInfoList({"*.cu"});
        m_files += QDir(asQString(sourcePath("tests/data/traces"))).entryInfoList(QDir::Files);
        m_files += QDir(asQString(sourcePath("tests/data/h100/ptx")))
                       .entryInfoList({"triton_t*", "wmma*.ptx", "cub*.ptx", "transpose*"});
        m_files += QDir(asQString(sourcePath("tests/data/profiles"))).entryInfoList({"transpose*"});
        for (const char* layout : {"(32,32):(32,1)", "Sw<3,3,3> o (64,64):(64,1)", "(8,(4,2)):(9,(1,4))"})
            m_files << QFileInfo(user.write(QString("layout%1.txt").arg(m_files.size()), layout));
        m_files << QFileInfo(user.write("list.txt", "0 4 8 null 4096"))
                << QFileInfo(user.write("gpu.json", R"({"extends": "sm_35", "banks": 8})"));
        QObject::connect(&m_dismisser, &QTimer::timeout, [] {
            if (auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget()))
                dialog->reject();
            if (QWidget* popup = QApplication::activePopupWidget())
                popup->close();
        });
        m_dismisser.start(10);
    }

    void act()
    {
        switch (below(10)) {
        case 0: m_user.window.session().files.open(m_files[below(m_files.size())].filePath()); break;
        case 1: pressKeys(); break;
        case 2: typeSomething(); break;
        case 3: turnSomething(); break;
        case 4:
        case 5: pointAtSomething(); break;
        default: clickSomething();
        }
        if (below(4))
            QCoreApplication::processEvents();
        else
            letCountingBegin();
    }

    void letCountingBegin()
    {
        Evaluator& evaluator = m_user.window.workspace().evaluator;
        waitUntil("the totals to begin", [&] { return !evaluator.busy() || evaluator.totalsJob().running(); });
    }

private:
    int below(qsizetype count) { return static_cast<int>(m_random() % static_cast<unsigned>(count)); }
    QString oneOf(const QStringList& choices) { return choices[below(choices.size())]; }

    template <typename Widget>
    Widget* pick()
    {
        QList<Widget*> widgets = m_user.window.findChildren<Widget*>();
        widgets.removeIf([](Widget* widget) { return !widget->isVisible() || !widget->isEnabled(); });
        return widgets.isEmpty() ? nullptr : widgets[below(widgets.size())];
    }

    void pressKeys()
    {
        const QString keys
            = oneOf({"Ctrl+Z", "Ctrl+Z", "Ctrl+Y", "Ctrl+1", "Ctrl+2", "Ctrl+3", "Ctrl+4", "Ctrl+5", "Ctrl+B", "Ctrl+G",
                     "Ctrl+L", "Ctrl+J", "Ctrl+Right", "Ctrl+Shift+C", "Ctrl+E", "F8", "F9", "Ctrl+Shift+H", "Esc"});
        m_user.window.activateWindow();
        QCoreApplication::processEvents();
        QTest::keySequence(m_user.window.windowHandle(), QKeySequence(keys));
    }

    void typeSomething()
    {
        const QString text
            = oneOf({"0", "7", "33", "-1", "64,2", "9999", " * 1000000", " + k", " / 0", "[", "1..5", ""});
        QWidget* field = below(2) ? static_cast<QWidget*>(pick<QLineEdit>()) : pick<QPlainTextEdit>();
        if (!field)
            return;
        const QPointer<QWidget> alive(field);
        if (qobject_cast<QLineEdit*>(field))
            QTest::keySequence(field, QKeySequence::SelectAll);
        QTest::keyClicks(field, text);
        if (alive && qobject_cast<QLineEdit*>(field))
            QTest::keyClick(field, Qt::Key_Return);
    }

    void turnSomething()
    {
        const QPointer<QWidget> control = below(3) ? static_cast<QWidget*>(pick<QComboBox>()) : pick<QSlider>();
        const Qt::Key key = below(2) ? Qt::Key_Down : Qt::Key_Up;
        for (int presses = 1 + below(6); control && presses > 0; --presses)
            QTest::keyClick(control, key);
    }

    void pointAtSomething()
    {
        QWidget* widget = m_user.canvas();
        if (auto* area = pick<QAbstractScrollArea>(); area && below(2))
            widget = area->viewport();
        else if (auto* chart = pick<Chart>(); chart && below(3) == 0)
            widget = chart->findChild<QWidget*>();
        else if (auto* tabs = pick<QTabBar>(); tabs && below(3) == 0)
            widget = tabs;
        const auto somewhere
            = [&] { return QPoint(below(std::max(widget->width(), 1)), below(std::max(widget->height(), 1))); };
        const QPoint from = somewhere();
        const QPoint to = below(2) ? from : somewhere();
        QTest::mousePress(widget, Qt::LeftButton, {}, from);
        QTest::mouseMove(widget, to);
        widget->repaint();
        QTest::mouseRelease(widget, Qt::LeftButton, {}, to);
        QHelpEvent help(QEvent::ToolTip, to, {});
        QApplication::sendEvent(widget, &help);
    }

    void clickSomething()
    {
        if (auto* button = pick<QAbstractButton>(); button && button->objectName() != "Present")
            QTest::mouseClick(button, Qt::LeftButton);
    }

    WindowDriver& m_user;
    std::mt19937 m_random;
    QFileInfoList m_files;
    QTimer m_dismisser;
};

class MonkeyTest : public QObject {
    Q_OBJECT

private slots:
    void undoingEverythingRestoresTheFirstDocument()
    {
        // What is tried here is the window, and not an installed compiler.
        qputenv("COALESCOPE_COMPILER", "no-such-compiler");
        std::set<View> views;
        bool sawTile = false;
        const int firstSeed = qEnvironmentVariableIntValue("COALESCOPE_MONKEY_SEED");
        for (int seed = firstSeed; seed < firstSeed + 4; ++seed) {
            WindowDriver user({1280, 720});
            const Scenario first = user.scenario();
            Monkey monkey(user, static_cast<unsigned>(seed));
            for (int i = 0; i < 250; ++i) {
                // Chance alone would seldom leave the first view.
                if (i % 25 == 0)
                    user.window.workspace().document.setView(
                        static_cast<View>(static_cast<std::size_t>(i / 25) % viewNames.size()));
                monkey.act();
                views.insert(user.scenario().view);
                sawTile |= typeOf(user.scenario().input).hasTile;
            }
            QUndoStack& history = user.window.workspace().document.undoStack();
            QVERIFY(history.count() > 5);
            const int reached = history.index();
            history.setIndex(0);
            // Where one looks is no edit.
            Scenario restored = user.scenario();
            restored.selection = first.selection;
            restored.view = first.view;
            restored.follow = first.follow;
            QVERIFY2(restored == first, qPrintable(QString("seed %1").arg(seed)));
            // The window then closes with this input's jobs just begun.
            history.setIndex(reached);
            monkey.letCountingBegin();
        }
        QVERIFY(sawTile && views.size() == viewNames.size());
        qunsetenv("COALESCOPE_COMPILER");
        QSettings().clear();
    }
};

COALESCOPE_SUITE(MonkeyTest)

} // namespace coalescope::test

#include "model/workloads/inputtypes.h"
#include "monkeytest.moc"
