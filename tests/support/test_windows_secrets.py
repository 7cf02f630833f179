"""Secrets as PowerShell and Windows' programs take them. `§` is the secret, and `⏎` a line end."""

import pytest

from graphify.support.secret_filter import redact, without_secrets

WORD = "quiet" + "harbor7"
SECRETS = r"""
${env:DB_PASSWORD} = "§"; npm test
$token = @'⏎§⏎'@⏎npm test
.\deploy.ps1 -ApiKey "§" -Name shop
.\deploy.ps1 `⏎    -ClientSecret '§'
Connect-Thing -AccessToken §
New-AzStorageContext -StorageAccountKey §
[Environment]::SetEnvironmentVariable("API_TOKEN", "§", "User")
[Environment]::SetEnvironmentVariable('API_TOKEN', '§', [System.EnvironmentVariableTarget]::Machine)
Set-Item -Path Env:API_TOKEN -Value '§'
Set-Item env:API_TOKEN §
Set-Variable -Name password -Value §
setx API_KEY "§" /M
irm $url -Body "{""password"":""§""}"
irm $url -Body "{`"password`":`"§`"}"
$s = ConvertTo-SecureString "§" -AsPlainText -Force
$s = convertto-securestring -AsPlainText -Force -String §; npm test
$s = ConvertTo-SecureString `⏎  -String '§' `⏎  -AsPlainText
$s = '§' | ConvertTo-SecureString -AsPlainText
New-Object System.Net.NetworkCredential("ana", "§")
[Net.NetworkCredential]::new($user, '§')
[Text.Encoding]::ASCII.GetBytes("ana:§")
sqlcmd -S . -U sa -P § -Q 'select 1'
sqlcmd.exe -Usa -P§
net use Z: \\files\team /user:ana §
net use \\files\team § /user:ana
net user ana §
Run net user ana § /add first
cmdkey /add:files /user:ana /pass:§
signtool sign /f shop.pfx /p § shop.exe
schtasks /create /tn a /tr b /ru ana /rp "§"
dotnet user-secrets set "Db:Main" "§"
dotnet nuget push a.nupkg -k § -s feed
dotnet dev-certs https -ep a.pfx -p §
"""
HARMLESS = r"""
Connect-Thing -Token $accessToken -Password $securePass -ApiKey (Get-Key) -Credential CORP\ana
ConvertTo-SecureString $plainText -AsPlainText; ConvertTo-SecureString "$env:Given" -AsPlainText
ConvertTo-SecureString with -AsPlainText is flagged, and ConvertTo-SecureString needs a key
-Password rotation is due
Our net user growth 2024 was flat
net user ana /delete; net use Z: \\files\team /persistent:yes; net use Z: \\files\team maps it
sqlcmd -S . -E -p -Q 'select 1'; sqlcmd -U sa -P $env:Given; Invoke-Sqlcmd -Path a.sql
dotnet user-secrets set stores a value; dotnet user-secrets list
[Text.Encoding]::UTF8.GetBytes("https://example.com"); GetBytes("$user:$given")
NAME_PAT = "[a-z]+"; columns = ("name", "password", "email", "phone"); login(password="", user="")
print(f"{token}={value}")
"""


def lines(table):
    return [line.replace("⏎", "\n") for line in table.strip().split("\n")]


@pytest.mark.parametrize("text", lines(SECRETS))
def test_the_secret_goes_and_the_command_stays(text):
    wanted = text.replace("§", "[redacted]")
    assert without_secrets(text.replace("§", WORD)) == wanted
    assert redact(wanted) == (wanted, [])


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("$env:DB_PASSWORD = '§'; npm test", "it''s mine"),
        ('$env:DB_PASSWORD = "§"; npm test', 'say`"mine'),
        ("ConvertTo-SecureString '§' -AsPlainText", "quiet harbor"),
        ('$env:AZURE_DEVOPS_EXT_PAT = "§"', "q7zk2lm9" + "xw4rt8bn" * 3),
    ],
)
def test_all_of_a_value_goes(text, secret):
    assert redact(text.replace("§", secret))[0] == text.replace("§", "[redacted]")


@pytest.mark.parametrize("text", lines(HARMLESS))
def test_what_is_no_secret_stays(text):
    assert redact(text) == (text, [])
