#include "model/inputs/lanes/addresslist.h"
#include "tests/support/suites.h"

#include <random>

namespace coalescope::test {

class AddressListTest : public QObject {
    Q_OBJECT

    static void rows(std::initializer_list<std::array<const char*, 3>> cases)
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("expected");
        QTest::addColumn<QString>("message");
        for (const auto& [text, expected, message] : cases)
            QTest::newRow(qPrintable(QString(text).replace('\n', "\\n"))) << text << expected << message;
    }

private slots:
    void reads_data()
    {
        rows({
            {"128 132 136", "128 132 136", ""},
            {"128,132,136,140\n144,148,152,156", "128 132 136 140 144 148 152 156", ""},
            {"128\n\n0x84\n88h\n140u\n144.0\n1.48e+02\n", "128 132 136 140 144 148", ""},
            {"0, null, None, -, 16,,24,", "0 - - - 16 - 24", ""},
            {"0;4;;12", "0 4 - 12", ""},
            {"0\t4\t\t12", "0 4 - 12", ""},
            {"0xFFFFFFFFFFFFFFF0", "18446744073709551600", ""},
            {"# warp 0\n0 # first 1\n4 // second 2\n/* 6\n7 */ 8", "0 4 8", ""},
            {"Addresses of warp 3 (32 threads)\n0 4 8\nTotal 12", "0 4 8", ""},
            {"addresses: 0 4 8", "0 4 8", ""},
            {"address\n1,024\n1,152", "1024 1152", ""},
            {"address\n1,152\n1,280", "1152 1280", ""},
            {"Report\n2024-05-01\n\nAddress\n(bytes)\n128\n132", "128 132", ""},
            {"address (hex)\n80\n84", "128 132", ""},
            {"896, 1,024, 1,152", "896 1024 1152", ""},
            {"128 B, 132 B", "128 132", ""},
            {"[0, 4, None, 12]", "0 4 - 12", ""},
            {"     [,1] [,2] [,3]\n[1,]    0   64  128\n[2,]   32   96  160", "0 64 128 32 96 160", ""},
            {"  thread address\n1    0    0\n2    1  128", "0 128", ""},
            {"a =\n\n  2×3 int32 matrix\n\n    0   32   64\n  128  160  192", "0 32 64 128 160 192", ""},
            {"0      0\n1     32\n2     64\nName: idx, dtype: int64", "0 32 64", "no header"},
            {"['0x80', '0x84']", "128 132", ""},
            {"uint64_t a[3] = {0x80ULL, 0x84ULL,\n  0x88ULL, };", "128 132 136", ""},
            {"array([  0,   4,\n         8], dtype=int32)", "0 4 8", ""},
            {"tensor([0, 4, 8], device='cuda:0')", "0 4 8", ""},
            {"[  0.   4.   8.]", "0 4 8", ""},
            {"[np.int64(0), np.int64(4), np.int64(8)]", "0 4 8", ""},
            {"[[0 4 8]\n [128 132 136]]", "0 4 8 128 132 136", ""},
            {"Here are 3 of them:\n```text\n0 4 8\n```\nfrom run 7", "0 4 8", ""},
            {"Thread 3 -> Address 140\nThread 0 -> Address 128", "128 - - 140", ""},
            {"T1 → 0x8C\nT0 → 8Ch\nT2 → –", "140 140 -", ""},
            {"lane 1: 140\nlane 0: inactive\nlane 2: 1,024", "- 140 1024", ""},
            {"addr=0x8c tid=1 size=4\ntid=0 addr=0x80", "128 140", ""},
            {"T0: 0, T1: 4, T2: -, T3: 12", "0 4 - 12", ""},
            {"Addresses in hex\nThread 0 -> 0\nThread 1 -> 20", "0 32", ""},
            {"Warp 3, hexadecimal\nT0 -> 10\nT1 -> 20", "16 32", ""},
            {"Thread 0 hex address 10\nThread 1 hex address 20", "16 32", ""},
            {"T0 -> 10 (hex)\nT1 -> 20\nT2 -> hex 30", "16 20 48", ""},
            {"hex T0: 10, T1: 20", "16 32", ""},
            {"T0 -> 128 (hex 80)\nT1 -> 160 (hex a0)", "128 160", ""},
            {"Decimal, with hex in brackets\nT0 -> 128 (0x80)", "128", "both decimal and hex"},
            {"address\n100,104\n108,112", "100104 108112", "one address, not two"},
            {"1: 132\n0: 128", "128 132", ""},
            {"{0: 128, 2: 136}", "128 - 136", ""},
            {"addr[0] = 128\naddr[1] = 132", "128 132", ""},
            {"block 2 thread #1 reads 140 (bank 3)\nblock 2 thread #0 reads 8 (4 bytes)", "8 140", ""},
            {"1. Thread 0 - 128\n2. Thread 1 - 132", "128 132", ""},
            {"[{\"thread\": 1, \"address\": 4}, {\"thread\": 0, \"address\": null}]", "- 4", ""},
            {"Run of 2024-05-01 12:30:00\nT0 -> 4", "4", ""},
            {"thread,address\n1,132\n0,128\n2,", "128 132 -", ""},
            {"sep=;\nReport 7;;\n;;\n\"ADDRESS\";Note;Thread ID\n128,0;\"a;\nb\";0\n;;\n132,0;;1\n260;;Total",
             "128 132", ""},
            {"Thread #,Byte Address\n0,\"1,024\"\n1,\"1,028\"", "1024 1028", ""},
            {"lane\taddr (hex)\n0\t80\n1\t8c", "128 140", ""},
            {"| Thread | Address |\n|---|--:|\n| T0 | `0x80` |\n| T1 | – |", "128 -", ""},
            {"Thread ID   Byte address\n0           128\n1           132", "128 132", ""},
            {"   thread  address\n0       1      128\n1       0      132", "132 128", ""},
            {",address\n0,128\n1,132", "128 132", ""},
            {"# thread address\n0.000e+00 1.280e+02\n1.000e+00 1.320e+02", "128 132", ""},
            {"thread,index,address,active\n0,32,128,TRUE\n1,33,132,FALSE", "128 -", ""},
            {"thread,address,hex address\n0,128,80\n1,132,84", "128 132", ""},
            {"thread,1,0,2\naddress,4,0,8", "0 4 8", ""},
            {"thread,address\n0,0.000\n1,128.000", "0 128", ""},
            {"thread;address\n0;896\n1;1.024\n2;2.000", "896 1024 2000", "'1.024' was read as 1024"},
            {"80 84 88 8C a0", "128 132 136 140 160", "hex without 0x"},
            {"0080 0084", "80 84", "leading zeros"},
            {"0, -1, 8", "0 - 8", "-1 was read as an inactive lane"},
            {"1 132\n0 128\n2 136", "128 132 136", "first column"},
            {"128,0\n132,1", "128 132", "second column"},
            {"[(0, 128), (1, 132)]", "128 132", "first column"},
            {"address\n-\n128", "- 128", "remove the row if it holds units"},
            {"Offset\n\n–\n128", "- 128", "remove the row if it holds units"},
            {"address,note\n-,text\n128,a", "- 128", "remove the row if it holds units"},
            {"address\nnull\n128\n-", "- 128 -", ""},
            {"-\n128", "- 128", ""},
            {"address\n\n[-]\n128", "128", ""},
            {"thread,address\n0,\n1,", "- -", "no thread has an address"},
            {"T0: 4\nT0: 4", "4", "listed twice"},
            {"thread,address,width\n0,8,8", "8", "'width' was not read"},
            {"id,address\n1,4\n0,0", "4 0", "call it 'thread'"},
        });
    }

    void reads()
    {
        QFETCH(QString, text);
        QFETCH(QString, message);
        AddressList list;
        QCOMPARE(refusal([&] { list = readAddressList(text.toStdString()); }), QString());
        QStringList addresses;
        for (const auto& address : list.addresses)
            addresses << (address ? QString::number(*address) : "-");
        QTEST(addresses.join(' '), "expected");
        const QString warning = list.warnings.empty() ? QString() : asQString(list.warnings.front().text());
        QVERIFY2(message.isEmpty() ? warning.isEmpty() : warning.contains(message), qPrintable(warning));
    }

    void refuses_data()
    {
        rows({
            {"just words", "", "no addresses"},
            {"0\n4\n12x", "line 3", "'12x' is not an address"},
            {"address\nca. 896\n1024", "line 2", "not an address"},
            {"thread,address\n#DIV/0!,0\n1,4", "line 2", "not a thread number"},
            {"thread\n0\n1", "line 1", "no 'address' column"},
            {"0 4 -8", "line 1", "negative"},
            {"0\n4.5", "line 2", "not a whole number"},
            {"0x1FFFFFFFFFFFFFFFF", "line 1", "64 bits"},
            {"thread,address\n0,1.40737E+14", "line 2", "lost digits"},
            {"thread;address\n0;1.000\n1;2.000", "line 2", "three decimals"},
            {"thread,address\n0,1,024\n1,8", "line 2", "quotes"},
            {"thread,address\n0,0\n1,#REF!", "line 3", "not an address"},
            {"thread,index\n0,32\n1,33", "line 1", "counts elements"},
            {"indices = [0, 1, 2]", "line 1", "counts elements"},
            {"Thread 0 -> a[32]", "line 1", "counts elements"},
            {"thread,load address,store address\n0,0,128", "line 1", "different addresses"},
            {"100,104\n108,112\n116", "line 1", "one address or two"},
            {"address\n96,100\n104", "line 2", "one address or two"},
            {"0 4\n8 12", "line 1", "add a header"},
            {"0,32,128\n1,33,132\n2,34,136", "line 1", "add a header"},
            {"T0: 4\nT0: 8", "line 2", "another on line 1"},
            {"T0: 0\n4\nT2: 8", "line 2", "names no thread"},
            {"T0: 0\nThread 1 ->", "line 2", "no address"},
            {"Thread 0-15 -> 128", "line 1", "more numbers"},
            {"0x80, 8C", "line 1", "put 0x"},
            {"1 024 1 028", "line 1", "longer number"},
            {"[0, 4, ..., 124]", "line 1", "left out"},
            {"[0, 4, 8", "line 1", "never closed"},
            {"T65536: 0", "line 1", "limit"},
        });
    }

    void refuses()
    {
        QFETCH(QString, text);
        QFETCH(QString, expected);
        QFETCH(QString, message);
        const QString error = refusal([&] { readAddressList(text.toStdString()); });
        VERIFY_CONTAINS(error, expected);
        VERIFY_CONTAINS(error, message);
    }

    void threadsCountedFromOneAreKeptAndFlagged()
    {
        std::string text;
        for (int thread = 1; thread <= 32; ++thread)
            text += "Thread " + std::to_string(thread) + ": " + std::to_string(4 * thread) + "\n";
        const AddressList list = readAddressList(text);
        QCOMPARE(list.addresses.size(), 33U);
        VERIFY_CONTAINS(list.warnings.at(0).cause, "counts from 0");
    }

    void anyTextIsReadOrRefused()
    {
        const std::array pieces{"thread", "address", "T",  "0",  "1", "128", "0x", ",",   ";", "\n",
                                "\n",     " ",       "\t", "[",  "]", "(",   ")",  "\"",  "-", "->",
                                ":",      "=",       "#",  "/*", "|", ".",   "e+", "```", "→", "000"};
        std::mt19937 random(1);
        int read = 0;
        for (int round = 0; round < 20000; ++round) {
            std::string text;
            for (std::size_t count = random() % 16; count > 0; --count)
                text += pieces[random() % pieces.size()];
            read += refusal([&] { QVERIFY(!readAddressList(text).addresses.empty()); }).isEmpty();
        }
        QVERIFY(read > 100);
    }
};

COALESCOPE_SUITE(AddressListTest)

} // namespace coalescope::test

#include "addresslisttest.moc"
