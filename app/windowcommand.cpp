#include "app/windowcommand.h"

#include "app/cli/commands.h"
#include "app/window/files/opendialogs.h"
#include "app/window/shell/mainwindow.h"
#include "app/window/shell/themechoice.h"

#include <QApplication>
#include <QFileInfo>
#include <QStyleHints>

namespace coalescope {

ExitStatus runWindow(const Arguments& arguments)
{
    const std::optional<Opened> opened
        = namesAnInput(arguments) ? std::optional(openArguments(arguments, true)) : std::nullopt;
#if defined(Q_OS_UNIX) && !defined(Q_OS_MACOS)
    if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY")
        && qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
        throw InputError("there is no display for the window; the commands in 'coalescope --help' need none");
#endif
    std::string name = "coalescope";
    std::array<char*, 2> words{name.data(), nullptr};
    int count = 1;
    const QApplication application(count, words.data());
    QApplication::setOrganizationName("Coalescope");
    QApplication::setApplicationName("Coalescope");
    QApplication::setApplicationVersion(COALESCOPE_VERSION);
    QApplication::setDesktopFileName("org.coalescope.Coalescope");
    applyChosenTheme();
    QApplication::setWindowIcon(QIcon(":/icons/coalescope.png"));
#if QT_VERSION >= QT_VERSION_CHECK(6, 5, 0)
    QObject::connect(QApplication::styleHints(), &QStyleHints::colorSchemeChanged, &application, applyChosenTheme);
#endif

    MainWindow window;
    if (const auto lesson = lessonOf(arguments)) {
        window.session().lesson.start(*lesson,
                                      arguments.has("page") ? std::optional(pageOf(arguments, *lesson)) : std::nullopt);
    } else if (opened) {
        const QFileInfo file(arguments.operands().value(0));
        window.session().files.adopt(*opened, file.exists() ? file.absoluteFilePath() : QString());
    }
    openFilesFromTheDesktop(window.session().files);
    window.show();
    if (!namesAnInput(arguments))
        window.welcomeNewUser();
    window.session().autosaver.offerRecovery();
    return QApplication::exec() == 0 ? Done : Refused;
}

} // namespace coalescope
