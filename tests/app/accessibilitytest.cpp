#include "tests/support/windowdriver.h"
#include "views/widgets/picture/sceneview.h"

#include <QtWidgets>

namespace coalescope::test {

class AccessibilityTest : public QObject {
    Q_OBJECT

    static bool isControl(QWidget* widget)
    {
        const bool part = qobject_cast<QAbstractSpinBox*>(widget->parent()) || qobject_cast<QHeaderView*>(widget)
            || qobject_cast<QScrollBar*>(widget) || qobject_cast<QTabBar*>(widget->parent())
            || qobject_cast<QComboBox*>(widget->parent()) || qobject_cast<QLineEdit*>(widget->parent());
        return !part && widget->isVisible() && widget->isEnabled()
            && (qobject_cast<QAbstractButton*>(widget) || qobject_cast<QComboBox*>(widget)
                || qobject_cast<QLineEdit*>(widget) || qobject_cast<QAbstractSpinBox*>(widget)
                || qobject_cast<QAbstractSlider*>(widget) || qobject_cast<QAbstractItemView*>(widget)
                || qobject_cast<QPlainTextEdit*>(widget) || qobject_cast<QTabBar*>(widget)
                || widget->inherits("coalescope::Chart") || widget->inherits("coalescope::RequestCanvas"));
    }

    static QString nameHeard(QWidget* widget)
    {
        // A combo box speaks its value as its name, unless it is asked directly.
        return qobject_cast<QAbstractButton*>(widget)
            ? QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name)
            : widget->accessibleName();
    }

    /// Of a row of exclusive buttons Tab reaches one, and the arrows the others.
    static bool reached(QWidget* control, const QSet<QWidget*>& visited)
    {
        const auto* button = qobject_cast<QAbstractButton*>(control);
        const QList<QAbstractButton*> row
            = button && button->group() ? button->group()->buttons() : QList<QAbstractButton*>();
        return visited.contains(control)
            || std::any_of(row.begin(), row.end(), [&](QWidget* other) { return visited.contains(other); });
    }

    /// What is wrong with the controls of this window.
    static QStringList faultsOf(QWidget* window)
    {
        window->activateWindow();
        if (!QTest::qWaitForWindowActive(window))
            return {"the window is not active"};
        QSet<QWidget*> visited;
        for (int presses = 0; presses < 150; ++presses) {
            if (QWidget* focused = QApplication::focusWidget(); focused && focused->objectName() == "Kernel source")
                QTest::keyClick(focused, Qt::Key_Escape);
            QTest::keyClick(window->windowHandle(), Qt::Key_Tab);
            visited << QApplication::focusWidget();
        }
        QStringList faults;
        for (QWidget* widget : window->findChildren<QWidget*>()) {
            const bool picture = qobject_cast<SceneView*>(widget) && widget->isVisible();
            if (widget->window() != window || (!isControl(widget) && !picture))
                continue;
            const QString which = QString("%1 '%2' in %3")
                                      .arg(widget->metaObject()->className(), widget->objectName(),
                                           widget->parent()->metaObject()->className());
            if (!nameHeard(widget).contains(QRegularExpression("\\w")))
                faults << which + " has no name";
            if (isControl(widget) && !reached(widget, visited))
                faults << which + " is out of Tab's reach";
        }
        return faults;
    }

    /// With each page of the drawer in turn.
    static QString faultsOfAllPages(WindowDriver& user)
    {
        QStringList faults = faultsOf(&user.window);
        auto* tabs = user.window.findChild<QTabBar*>();
        for (int tab = 0; tab < tabs->count() && tabs->isVisible(); ++tab) {
            if (!tabs->isTabVisible(tab))
                continue;
            QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(tab).center());
            user.settle();
            faults << faultsOf(&user.window);
        }
        faults.removeDuplicates();
        return faults.join('\n');
    }

private slots:
    void everyControlOfTheWindowHasANameAndAKey_data()
    {
        QTest::addColumn<QStringList>("keys");
        QTest::addColumn<QString>("file");
        QTest::newRow("pattern") << QStringList() << "";
        QTest::newRow("lanes") << QStringList{"Ctrl+L"} << "";
        QTest::newRow("comparison") << QStringList{"Ctrl+B", "Ctrl+G"} << "";
        QTest::newRow("kernel") << QStringList{"Ctrl+F"} << "tests/data/h100/kernels/transpose_tiled.cu";
        QTest::newRow("no trace") << QStringList{"Ctrl+5"} << "";
        QTest::newRow("trace") << QStringList() << "tests/data/traces/nvbit-1.5.log";
        QTest::newRow("lesson") << QStringList() << "resources/lessons/offsets.coalescope";
        QTest::newRow("presenting") << QStringList{"F5"} << "resources/lessons/offsets.coalescope";
    }

    void everyControlOfTheWindowHasANameAndAKey()
    {
        QFETCH(const QStringList, keys);
        QFETCH(const QString, file);
        WindowDriver user;
        if (!file.isEmpty())
            user.drop(asQString(sourcePath(file.toStdString())));
        for (const QString& key : keys)
            user.press(key);
        const QString faults = faultsOfAllPages(user);
        QVERIFY2(faults.isEmpty(), qPrintable(faults));
    }

    void soHasEveryControlOfADialog_data()
    {
        QTest::addColumn<QString>("action");
        for (const char* action : {"Make a figure", "Examples and lessons", "Change a copy of this GPU"})
            QTest::newRow(action) << action;
    }

    void soHasEveryControlOfADialog()
    {
        QFETCH(const QString, action);
        WindowDriver user;
        QStringList faults{"no dialog opened"};
        user.onDialog([&](QDialog* dialog) {
            faults = faultsOf(dialog);
            QTest::keyClick(dialog, Qt::Key_Escape);
        });
        user.trigger(action);
        QVERIFY2(faults.isEmpty(), qPrintable(faults.join('\n')));
    }

    void soHasTheLessonBuilder()
    {
        WindowDriver user;
        user.trigger("Build a lesson");
        user.click("Add the window's scenario");
        for (const char* task : {"Predict", "Challenge"}) {
            user.choose("Task", task);
            const QStringList faults = faultsOf(user.find("Task")->window());
            QVERIFY2(faults.isEmpty(), qPrintable(faults.join('\n')));
        }
    }

    void noTwoActionsShareAKey()
    {
        WindowDriver user;
        QSet<QKeySequence> keys;
        for (const QAction* action : user.window.findChildren<QAction*>()) {
            for (const QKeySequence& key : action->shortcuts()) {
                QVERIFY2(!keys.contains(key), qPrintable(key.toString()));
                keys << key;
            }
        }
        for (const QMenu* menu : user.window.findChildren<QMenu*>()) {
            QSet<QKeySequence> letters;
            for (const QAction* action : menu->actions()) {
                const QKeySequence letter = QKeySequence::mnemonic(action->text());
                QVERIFY2(letter.isEmpty() || !letters.contains(letter), qPrintable(action->text()));
                letters << letter;
            }
        }
    }

    void f6GoesRoundThePanesAndShowsWhere()
    {
        WindowDriver user;
        user.find("Index")->setFocus();
        user.press("F6");
        QCOMPARE(QApplication::focusWidget()->objectName(), "Picture");
        QVERIFY(user.shows("Focus ring"));
        user.press("F6");
        QVERIFY(!user.shows("Focus ring"));
        user.press("F6");
        user.press("F6");
        QCOMPARE(QApplication::focusWidget()->objectName(), "Pattern");
    }

    void tabIndentsCodeButDoesNotTrap()
    {
        WindowDriver user;
        user.press("Ctrl+4");
        QWidget* editor = user.find("Kernel source");
        editor->setFocus();
        const std::size_t length = user.scenario().input.source.size();
        user.press("Tab");
        QVERIFY(editor->hasFocus());
        QVERIFY(user.scenario().input.source.size() > length);
        user.press("Shift+Backtab");
        QVERIFY(!editor->hasFocus());
    }

    void keysWalkTheLanesAndSwitchThem()
    {
        WindowDriver user;
        user.type("Index", "threadIdx.x * 2");
        user.find("Picture")->setFocus();
        for (const char* key : {"Shift+Right", "Shift+Right", "Shift+Right", "Shift+Right", "Shift+Left"})
            user.press(key);
        QCOMPARE(user.window.workspace().view.selected(), laneBit(2));
        VERIFY_CONTAINS(QToolTip::text(), "4 B at 16");
        user.press("Return");
        QVERIFY(!user.scenario().input.lanes.addresses.at(2));
        QVERIFY(user.scenario().input.lanes.addresses.at(3));
    }
};

COALESCOPE_SUITE(AccessibilityTest)

} // namespace coalescope::test

#include "accessibilitytest.moc"
