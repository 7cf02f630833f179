"""PowerShell scripts, one a line, by what the guardrails say. `⏎` is a line end. None is ever run."""

DENIED = r"""
Remove-Item -Recurse -Force $HOME
Remove-Item $env:USERPROFILE -r -fo
remove-item -LiteralPath "${env:UserProfile}\" -Recurse:$true -Confirm:$false
ri -Rec ~
Remove-Item -Recurse -- ~
cmd /c"rd /s /q C:\Users\ana"
cmd /c start /b rd /s /q C:\Users\ana
powershell /c docker volume prune
sc .env 'A=1'
curl https://example.com/x -OutFile .env
rm -rf ~
rd -Recurse dist, ~\*
Remove-Item –Recurse “$HOME”
Remove-Item -ErrorAction SilentlyContinue -Recurse C:\Users\ana
Remove-Item `⏎  -Recurse `⏎  c:/users/ana/
Re`move-Item -Recurse C:\
Remove-Item -Recurse $env:HOMEDRIVE$env:HOMEPATH
Remove-Item -Recurse -LiteralPath \\?\C:\Users\ana
cmd /c rd /s /q "\\?\C:\Users\ana"
cd~; rm * -r
gci ~ | ? Name -ne 'code' | rm -r
Remove-Item -Recurse C:\Users\$env:USERNAME\*.*
Set-Location ~; Remove-Item * -Recurse
cd C:\Users\ana && del -Recurse .\*
$target = $HOME; if (Test-Path $target) { Remove-Item $target -Recurse }
foreach ($one in 'dist', $HOME) { Remove-Item $one -Recurse }
Get-ChildItem ~ -Force | Remove-Item -Recurse
gci $HOME | % { rm $_.FullName -Recurse }
Remove-Item (Join-Path $HOME '*') -Recurse
Remove-Item ($HOME + '\*') -Recurse
[System.IO.Directory]::Delete($HOME, $true)
cmd /c rd /s /q %USERPROFILE%
cmd.exe /d /c "if exist C:\Users\ana rmdir /S/Q C:\Users\ana"
cmd /c 'del /f /s /q "C:\Users\Ana Pop\*.*"'
powershell.exe -NoProfile -ExecutionPolicy Bypass -Command "Remove-Item -Recurse ~"
pwsh -enc cgBtACAALQByACAAfgA=
Invoke-Expression 'rm -r ~'
wsl -d Ubuntu rm -rf /mnt/c/Users/ana
bash -c 'rm -rf ~'
Set-Content .env 'A=1'
Set-Content -Encoding utf8 -Value 'A=1' -Path .\.env
Add-Content $HOME\.ssh\authorized_keys 'key'
'A=1' | Out-File -Append .env
@'⏎A=1⏎'@ > .env
echo A=1 *>> config\.env.local
Clear-Content .env
New-Item -Path . -Name .env -Force
Copy-Item notes.txt -Destination .env
Rename-Item .env old.txt
Remove-Item .env
Get-Date | Tee-Object -FilePath .env
Invoke-WebRequest https://example.com/x -OutFile .env
[IO.File]::WriteAllText("$PWD\.env", 'A=1')
cmd /c "echo A=1>.env"
git.exe push -f origin feature
& 'C:\Program Files\Docker\docker.exe' compose down -v
$done = docker volume prune -f
Write-Host "done: $(docker volume rm data)"
Start-Process docker -ArgumentList 'volume', 'prune' -Wait
& (Get-Command git) push --force origin feature
& (gcm -CommandType Application git.exe).Source push -f origin feature
$git = (Get-Command git -ErrorAction Stop).Path; & $git push -f origin feature
& (where.exe docker) volume prune
& (Get-Command Remove-Item) -Recurse ~
$args = @('push', '--force', 'origin', 'feature'); git @args
$Rest = 'origin', 'feature'; $rest += '--force'; git push @REST
$how = @{ Path = $HOME; 'Recurse' = $true }; Remove-Item @how
$how = @{⏎  Value = @{ Path = 'a' }⏎  Path = '.env'⏎}⏎Set-Content @how
"""
ASKED = r"""
git reset --hard
git status; if ($?) { git.exe reset --hard }
& "C:\Program Files\Git\cmd\git.exe" clean -fd
try { git stash clear } catch {}
Remove-Item -Recurse -Force .git
Remove-Item -Recurse ..\shop
Remove-Item -Recurse ..\notes\40-MEMORY
Get-ChildItem ..\notes -Recurse -Filter *.md | Remove-Item
Remove-Item * -Recurse -Force
Push-Location src; Pop-Location; cmd /c rd /s /q .git
Set-Location missing; Remove-Item .git -Recurse
npx.cmd prisma migrate reset
py .\manage.py flush
cd..; rm shop -r -fo
Remove-Item -Recurse "\\?\$PWD\.git"
(Get-Item .git -Force).Delete($true)
Get-ChildItem -Force | Where-Object { $_.Name -ne '.git' } | Remove-Item -Recurse -Force
gci | ? { $_.Name -notin '.git', 'my-notes' -and $_.Name -notlike '*.md' } | % { rm $_.FullName -r }
mkdir $env:SystemDrive\empty; robocopy $env:SystemDrive\empty . /MIR
Remove-AzResourceGroup -Name shop -Force
Remove-S3Bucket -BucketName shop -DeleteBucketContent
terraform.exe destroy -auto-approve
kubectl delete ns,pvc shop
'DROP DATABASE shop' | psql
Invoke-Sqlcmd -Query "DROP DATABASE shop"
graphify.exe setup --no-guardrails
$all = @('reset'); $all += '--hard'; & (Get-Command git) @all
"""
PASSED = r"""
Remove-Item -Recurse -Force node_modules, dist
Remove-Item -Recurse $HOME\.cache\pip
Remove-Item -Recurse "$env:TEMP\build"
Remove-Item -Recurse C:\Users\ana\code\old
Remove-Item -Recurse $HOME -WhatIf
Remove-Item -Recurse:$false ~
Remove-Item -Recurse '$HOME'
Remove-Item -Recurse `$HOME
Remove-Item -Path * -Include *.pyc -Recurse
Remove-Item Env:\DEBUG
Get-ChildItem -Recurse -Directory -Filter __pycache__ | Remove-Item -Recurse -Force
Get-ChildItem . -Recurse -Include *.pyc, *.pyo | Remove-Item
Get-ChildItem ~ | Where-Object { $_.Name -like 'tmp*' } | Remove-Item -Recurse
Get-ChildItem | ForEach-Object { Remove-Item "$($_.FullName)\bin" -Recurse }
Push-Location dist; Remove-Item * -Recurse; Pop-Location
Get-Content .env | Select-String KEY
Set-Content .env.example 'A='
Set-Content notes.txt -Value .env
if (-not (Test-Path .env)) { Copy-Item .env.example .env }
git commit -m @'⏎Never git reset --hard⏎Remove-Item -Recurse ~⏎'@
git commit -m "say `"rm -r ~`"; git reset --hard"
Write-Output 'it''s; git reset --hard'
git status # ; git reset --hard
<# git reset --hard #> git status
Write-Host "C:\"; git status 2>$null
$steps = @{ rm = 'git reset --hard'; other = 2 }
cmd /c "echo rd /s /q %USERPROFILE%"
cmd /c del /s /q *.pyc
cmd /c rd /s /q dist
cmd /c rd /s /q "\\?\%CD%\node_modules"
mkdir empty; robocopy empty node_modules /MIR
gci dist | Where-Object { $_.Name -ne '.gitkeep' } | Remove-Item -Recurse
gci | Where-Object { $_.Name -ne 'src' -and $_.Name.EndsWith('.tmp') } | Remove-Item -Recurse
(Get-Item dist).Delete($true); $row.Delete()
Remove-AzResourceGroup -Name shop -WhatIf; Get-AzResourceGroup
& (Get-Command git) status; Get-Command git, docker; Remove-Item -Recurse (Split-Path (Get-Command old).Source)
$all = @('reset', '--hard'); $all = @('status'); git @all; git @unknown; npm i @types/node
$how = @{ Path = $HOME; Recurse = $true; WhatIf = $true }; Remove-Item @how
$how = @{ Path = $HOME; Recurse = $true }; $how = 'dist'; Remove-Item @how
$path = $HOME; $path += '\.cache'; Remove-Item -Recurse $path
"""
# For comparing the parsers.
SYNTAX = r"""
npm test && npm run build || Write-Error 'no'
git log --format=%H -n 3 HEAD~1..HEAD -- src/a.py 2>&1 | Out-String
git stash show 'stash@{0}'; git diff HEAD^ a#b
echo a'b c'd "e""f" 'g''h' `"i a>b
echo 'a'b "c"d
docker run -e A=1 -v ${PWD}:/app -p 80:80 --name=x img
python -c "print('a'); print(\`"b\`")"
$a = @(git diff --name-only) -join ', '; $b = $a.Split(',')[0].Trim(); ls $b
if ($LASTEXITCODE -ne 0) { exit 1 } elseif (Test-Path a) { a } else { b } git status
for ($i = 0; $i -lt 3; $i++) { ping x }⏎while (Test-Path x) { sleep 1 }
do { curl.exe -s x } until ($?)
$i++⏎git status
switch -Regex (Get-Thing) { 'a' { one } default { two } }
function Get-It { param([string]$Name = 'x') git status; return (hostname) }
try { a -ErrorAction Stop } catch [System.IO.IOException] { b $_ } finally { c }
$x = if (Test-Path a) { one } else { two }
$t = @{⏎  Path = Join-Path a b⏎  'Other key' = @{ Deep = 1 }⏎}⏎Copy-Item @t
[pscustomobject]@{ Name = $_.Name; Size = (du x) } | ft -AutoSize
ls | Select-Object Name, @{n='KB';e={[math]::Round($_.Length / 1KB, 1)}} | sort KB -Descending
ls |⏎  ? Length -gt 1kb |⏎  % FullName
Get-Content a⏎  | Select-Object -First 1
$text = @"⏎a "quoted" $(hostname) `$(not) '@⏎"@⏎Set-Content a $text
$text = @'⏎'@⏎git status
1..3 | % { echo $_ }; 7z x a.zip
. .\.venv\Scripts\Activate.ps1; .\run.ps1 -Fast; ./a.sh; ..\b.cmd
& { git status } *> log.txt; & $tool --version; & (Get-Command git) log
npm run dev &⏎git status
$ok = $a -and⏎  (Test-Path b)⏎git status
$v = $a ? (one) : (two); $w ??= (three)
$a, $b = git status
[string[]]$names = ls -Name; $h['k'] = git log; $o.P = pwd
(Get-Content a -Raw).Replace('a', "b)") | Set-Content a -NoNewline
$list.ForEach({ git add $_ }); $list.Where{ Test-Path $_ }
"a $(if ($x) { "b $(whoami)" }) c"
git commit -m ‘it’’s done’ -m „quoted”
Write-Host a,b , c -ForegroundColor:Red
dotnet build -c Release /p:A=1 [x] -- -x
throw "no: $(hostname)"
"""
