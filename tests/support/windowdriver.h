#pragma once

#include "app/window/shell/mainwindow.h"
#include "tests/support/suites.h"
#include "views/scene/scene.h"

#include <QTemporaryDir>

class QDialog;

namespace coalescope::test {

/// Works a real window with mouse and keyboard events. Widgets are found by their accessible names.
class WindowDriver {
public:
    explicit WindowDriver(const QSize& size = {1440, 900});

    MainWindow window;
    QTemporaryDir folder;

    const Scenario& scenario() { return window.workspace().document.scenario(); }

    /// The visible one, in the window or in a dialog of it.
    template <typename Widget = QWidget>
    Widget* find(const QString& name)
    {
        return static_cast<Widget*>(findVisible(name, Widget::staticMetaObject));
    }

    bool shows(const QString& name);
    QString label(const QString& name);
    /// All the text in the picture.
    QString picture();
    /// Waits until background work is done.
    void settle();

    void click(const QString& name);
    void choose(const QString& combo, const QString& itemStart);
    /// Replaces the text of a field, key by key. A number or line field is then confirmed.
    void type(const QString& name, const QString& text);
    void paste(const QString& name, const QString& text);
    void press(const QString& keys);
    void trigger(const QString& action);
    void drop(const QString& path);
    QString write(const QString& name, const std::string& content);

    /// In the picture's viewport.
    QPoint spot(Hotspot::Kind kind, int index);
    QPoint address(std::int64_t offset);
    QWidget* canvas();
    static void hover(QWidget* widget, const QPoint& at);
    void drag(QWidget* widget, const QPoint& from, const QPoint& to);

    /// Answers the next dialog that opens.
    void onDialog(std::function<void(QDialog*)> answer);
    /// Presses this button of the next message box, and keeps its text in `message`.
    void onMessage(int button);
    void onFileDialog(const QString& path);
    QString message;

private:
    QWidget* findVisible(const QString& name, const QMetaObject& type);
};

} // namespace coalescope::test
