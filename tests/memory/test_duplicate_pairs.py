import pytest

from graphify.memory.duplicates import compare

PAIRS = {
    "duplicate": """Always use pnpm for installs | always use pnpm for installs!
Run the tests before committing | Please make sure to run tests before committing.
Run the tests before committing | run  the tests before committing, please
Never commit to main | Don’t commit to main
Never commit to main | Please do not commit to main
Folosește pnpm pentru instalări | folosește pnpm pentru instalări.
提交前运行测试 | 提交前运行测试。
🚀🚀 | 🚀🚀""",
    "conflict": """Run the tests before committing | Run the integration tests before committing
Run the tests before committing | Before committing, run the tests
Use httpOnly cookies for tokens | Always use httpOnly cookies for auth tokens
Never commit to main | Do not commit directly to main
The refund limit is $50 | The refund limit is €50
The refund limit is 1.000 | The refund limit is 1,000
Wir deployen freitags | Wir deployen freitags nicht
Desplegamos los viernes | No desplegamos los viernes
Деплоим по пятницам | Не деплоим по пятницам
Deploys on Friday 👍 | Deploys on Friday 👎
Call getUser first | Call getuser first
PATH is read first | path is read first
Stage with git add . | Stage with git add
Label it "the end" | Label it "end"
Split on `a  b` | Split on `a b`
Do not always retry uploads | Do not retry uploads
We deploy on Fridays | We deploy on Fridays?
Er ist schon fertig | Er ist schön fertig
Always use semicolons in scripts | Never use semicolons in scripts
Commit the lock file | Don't commit the lock file
Deploy with the cache | Deploy without the cache
Turn the cache on for builds | Turn the cache off for builds
Run migrations before deploying | Run migrations after deploying
Run the tests before committing | Skip running the tests before committing
Always squash feature commits | Rarely squash feature commits
Before committing, run the tests | Before running the tests, commit
Use tabs, not spaces | Use spaces, not tabs
Do not use tabs, use spaces | Use tabs, do not use spaces
Prefer pnpm over npm | Prefer npm over pnpm
Use tabs in Go and spaces in Python | Use spaces in Go and tabs in Python
Copy the data from staging to production | Copy the data from production to staging
The billing service calls the user gateway | The user gateway calls the billing service
Use pnpm to install packages | Use npm to install packages
Use Python 3.11 for the backend | Use Python 3.12 for the backend
Use Python for the backend | Use Python 3 for the backend
Copy files to the bucket | Copy files from the bucket
Publish with git push | Publish with git push --force
Tests live in src/tests | Tests live in tests/src
Use snake_case for names | Use snake-case for names
Port 8080 | Port 9090
Retry 3 times, wait 5 seconds, stop at 3 | Retry 3 times, wait 5 seconds, stop at 5
Retry failed uploads twice | Retry failed uploads
Alice reviews database changes | Bob reviews database changes
Customers get plan A by default | Customers get plan B by default
Alert when latency > 200 | Alert when latency < 200
Compare values with === in scripts | Compare values with == in scripts
Delete branches with git branch -d | Delete branches with git branch -D
Set the offset to 1 | Set the offset to -1
Write the parser in C++ | Write the parser in C#
Require review and tests to merge | Require review or tests to merge
Mock all network calls | Mock some network calls
Never log request bodies | Never log request bodies in production
Run the tests before committing | Run the tests and the linter before committing
Folosește mereu pnpm pentru instalări | Nu folosi niciodată pnpm pentru instalări
Rulează migrările înainte de deploy | Rulează migrările după deploy
Serverul ascultă pe portul 8080 | Serverul ascultă pe portul 9090
Folosește pnpm în loc de npm | Folosește npm în loc de pnpm
Paketler için pnpm kullan | Paketler için pnpm kullanma
Kilit dosyasını depoya ekle | Kilit dosyasını depoya ekleme
Testleri commit etmeden önce çalıştır | Testleri commit etmeden sonra çalıştır
npm yerine pnpm kullan | pnpm yerine npm kullan
总是使用分号 | 不要使用分号
部署前运行迁移 | 部署后运行迁移
先测试再部署 | 先部署再测试
失败后重试三次 | 失败后重试五次
数据库由张伟负责 | 数据库由李娜负责""",
    "different": """Use httpOnly cookies for tokens | Run the tests before committing
Use pnpm | Use pnpm workspaces to share packages between apps
Rulează testele înainte de commit | Baza de date este Postgres
Paketler için pnpm kullan | Sunucu her gece yedeklenir
提交前运行测试 | 数据库每晚备份
🚀 | 🔥
Do it | Do not do it""",
}


@pytest.mark.parametrize(
    ("verdict", "pair"), [(name, line) for name, lines in PAIRS.items() for line in lines.split("\n")]
)
def test_a_pair_has_one_verdict_either_way_round(verdict, pair):
    one, other = pair.split(" | ")
    assert (compare(one, other, 0.6), compare(other, one, 0.6)) == (verdict, verdict)
    assert compare(one, one, 0.6) == "duplicate"
