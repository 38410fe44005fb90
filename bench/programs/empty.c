/* What it costs to start any program that is linked as genpipe is. */
int main(void)
{
    return 0;
}
