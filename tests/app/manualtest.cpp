#include "app/cli/arguments.h"
#include "app/window/help/manualpages.h"
#include "app/window/help/manualview.h"
#include "tests/support/manualcommands.h"
#include "tests/support/windowdriver.h"
#include "views/controls/appearance.h"

#include <QAbstractTextDocumentLayout>
#include <QListWidget>
#include <QMenu>
#include <QMenuBar>
#include <QScrollBar>
#include <QTextBlock>

namespace coalescope::test {

/// The pages of the manual, and the window that shows them.
class ManualTest : public QObject {
    Q_OBJECT

    static QStringList pageNames() { return QDir(asQString(sourcePath("docs"))).entryList({"*.md"}); }

    static void addRowForEachPage()
    {
        QTest::addColumn<QString>("name");
        for (const QString& name : pageNames())
            QTest::newRow(qPrintable(name)) << name;
    }

    static std::vector<QTextFragment> fragmentsOf(const QTextDocument& document)
    {
        std::vector<QTextFragment> fragments;
        for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
            for (auto each = block.begin(); !each.atEnd(); ++each)
                fragments.push_back(each.fragment());
        }
        return fragments;
    }

    static void clickLink(ManualView& view, const QString& words)
    {
        for (const QTextFragment& fragment : fragmentsOf(*view.document())) {
            if (fragment.text() != words || fragment.charFormat().anchorHref().isEmpty())
                continue;
            QTextCursor cursor(view.document());
            cursor.setPosition(fragment.position() + 1);
            view.setTextCursor(cursor);
            return QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, view.cursorRect().center());
        }
        failTest("The page has no link '" + words + "'");
    }

    static QString topLineOf(const ManualView& view) { return view.cursorForPosition({100, 10}).block().text(); }

    static bool leadsThrough(const QList<QAction*>& actions, const QStringList& path)
    {
        return std::ranges::any_of(actions, [&](const QAction* action) {
            return action->text().remove('&').remove(u'…') == path.front()
                && (path.size() == 1 || (action->menu() && leadsThrough(action->menu()->actions(), path.mid(1))));
        });
    }

private slots:
    void f1OpensTheContentsAndLinksLeadOnAndBack()
    {
        WindowDriver user({1280, 720});
        user.press("F1");
        auto* view = user.find<ManualView>("Page of the manual");
        auto* contents = user.find<QListWidget>("Pages of the manual");
        QVERIFY(!user.find("Back")->isEnabled());
        clickLink(*view, "The window");
        QCOMPARE(contents->currentItem()->text(), "The window");
        clickLink(*view, "any layout");
        QCOMPARE(contents->currentItem()->text(), "Tiles");
        QCOMPARE(topLineOf(*view), "Any layout on any array");

        user.click("Back");
        QCOMPARE(view->page(), manualUrl("using.md"));
        QVERIFY(view->verticalScrollBar()->value() > 0);
        const QListWidgetItem* traces = contents->findItems("Traces", Qt::MatchExactly).front();
        QTest::mouseClick(contents->viewport(), Qt::LeftButton, {}, contents->visualItemRect(traces).center());
        QCOMPARE(view->document()->firstBlock().text(), "Traces");
    }

    void theHelpMenuOpensAGuideAndLeavesTheWindowUsable()
    {
        WindowDriver user;
        user.trigger("Find and fix a bank conflict");
        auto* view = user.find<ManualView>("Page of the manual");
        VERIFY_CONTAINS(view->toPlainText(), "\n  tile[y][x] = in[(i+y)*n + j+x];\n");
        user.type("stride value", "2");
        VERIFY_CONTAINS(user.picture(), "8 sectors");
        user.trigger("Keys");
        QVERIFY(view->page() == manualUrl("using.md") && view->verticalScrollBar()->value() > 0);
    }

    void aSearchGoesThroughAllPages()
    {
        WindowDriver user;
        user.press("F1");
        auto* view = user.find<ManualView>("Page of the manual");
        user.type("Find in the manual", "Tritanopia");
        QTest::keyClick(user.find("Find in the manual"), Qt::Key_Return);
        QCOMPARE(view->page(), manualUrl("figures.md"));
        QCOMPARE(view->textCursor().selectedText(), "tritanopia");
        QVERIFY(view->viewport()->rect().contains(view->cursorRect().center()));
        user.type("Find in the manual", "marzipan");
        QTest::keyClick(user.find("Find in the manual"), Qt::Key_Return);
        QVERIFY(user.shows("Not in the manual") && view->isVisible());
    }

    void linksFollowTheTheme()
    {
        WindowDriver user;
        user.press("F1");
        auto* view = user.find<ManualView>("Page of the manual");
        user.trigger("Dark theme");
        const QColor link = view->document()->find("Installing").charFormat().foreground().color();
        user.trigger("Desktop's theme");
        QCOMPARE(link, Theme::of(Theme::Kind::Dark).accent);
    }

    void aPageFitsTheWindowWithItsPictures_data() { addRowForEachPage(); }

    void aPageFitsTheWindowWithItsPictures()
    {
        QFETCH(const QString, name);
        ManualView view;
        view.resize(760, 600);
        view.show();
        view.open(manualUrl(name));
        QCOMPARE("# " + view.document()->firstBlock().text(), manualPage(name).section('\n', 0, 0));
        QVERIFY(view.horizontalScrollBar()->maximum() < metrics::margin);
        QVERIFY(std::ranges::count(manualContents(), manualUrl(name), &ManualEntry::page) == 1);
        qsizetype pictures = 0;
        for (const QTextFragment& fragment : fragmentsOf(*view.document())) {
            if (const QTextImageFormat picture = fragment.charFormat().toImageFormat(); picture.isValid())
                pictures += picture.height() > 100 && picture.width() > 300;
        }
        QCOMPARE(pictures, manualPage(name).count("\n!["));
    }

    void everyLinkLeadsSomewhere_data() { addRowForEachPage(); }

    void everyLinkLeadsSomewhere()
    {
        QFETCH(const QString, name);
        static const QRegularExpression code("```[\\s\\S]*?```|`[^`]*`");
        static const QRegularExpression link(R"(\]\(([^)#:]*)(?:#([^)]+))?\))");
        static const QRegularExpression heading("^#+ (.+)", QRegularExpression::MultilineOption);
        const QString prose = manualPage(name).remove(code);
        for (const QRegularExpressionMatch& match : link.globalMatch(prose)) {
            const QString file = match.captured(1).isEmpty() ? name : match.captured(1);
            QVERIFY2(QFileInfo::exists(asQString(sourcePath("docs/")) + file), qPrintable(file));
            if (!match.hasCaptured(2))
                continue;
            QStringList anchors;
            const QString target = manualPage(file);
            for (const QRegularExpressionMatch& each : heading.globalMatch(target))
                anchors << anchorOfHeading(each.captured(1));
            QVERIFY2(anchors.contains(match.captured(2)), qPrintable(match.captured()));
        }
    }

    void everyWayThroughTheMenusExists()
    {
        static const QRegularExpression way(R"(\*([A-Z][^*]* → [^*]+)\*)");
        const WindowDriver user;
        // Two menus are also buttons of the tool bar.
        QList<QAction*> menus;
        for (const QMenu* menu : user.window.findChildren<QMenu*>())
            menus << menu->menuAction();
        int ways = 0;
        for (const QString& name : pageNames()) {
            const QString page = manualPage(name).simplified();
            for (const QRegularExpressionMatch& match : way.globalMatch(page)) {
                QVERIFY2(leadsThrough(menus, match.captured(1).split(" → ")), qPrintable(match.captured()));
                ++ways;
            }
        }
        QVERIFY(ways > 10);
    }

    void everyOptionIsDescribed()
    {
        const QString page = manualPage("command-line.md");
        for (const QString& option : Arguments::allNames())
            QVERIFY2(page.contains(QRegularExpression("--" + option + "[` ]")), qPrintable(option));
    }

    void theExamplesOfAReferencePageRun_data()
    {
        QTest::addColumn<QString>("name");
        for (const char* name : {"architectures.md", "command-line.md", "figures.md", "fixes.md", "formats.md",
                                 "kernels.md", "teaching.md", "tiles.md", "traces.md", "../README.md"})
            QTest::newRow(name) << name;
    }

    void theExamplesOfAReferencePageRun()
    {
        QFETCH(const QString, name);
        const QTemporaryDir folder;
        saveFilesOfPage(name, folder.path());
        QVERIFY(runCommandsOfPage(name, folder.path()) > 0);
    }
};

COALESCOPE_SUITE(ManualTest)

} // namespace coalescope::test

#include "manualtest.moc"
